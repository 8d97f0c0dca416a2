"""What a rule set would do to the library and the league. The rest of house rules is in afvdesign."""
