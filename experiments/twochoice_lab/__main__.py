"""Lets `python -m twochoice_lab` stand for `twochoice`."""

from twochoice_lab.cli import main

if __name__ == "__main__":
    main()
