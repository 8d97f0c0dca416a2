"""The club's own pages: home, the news, members and the ladder."""
