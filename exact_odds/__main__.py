"""`python -m exact_odds` is the same as `baccarat-odds`."""

from exact_odds.fronts.cli import main

if __name__ == "__main__":
    main()
