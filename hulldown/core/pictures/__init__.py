"""Pictures that leave the site as files. They need no style sheet, and no font from the machine."""
