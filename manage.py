#!/usr/bin/env python3
from hulldown.cli import main

if __name__ == "__main__":
    main()
