"""Chart V: indirect fire, fire against it, and infantry. The pieces' figures are in `afvdesign.rules`."""
