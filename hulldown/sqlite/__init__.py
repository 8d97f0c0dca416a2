"""Django's SQLite backend, made to notice when its file has gone."""
