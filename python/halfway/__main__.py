"""`python -m halfway` is the `halfway` command."""

from _halfway import main

if __name__ == "__main__":
    raise SystemExit(main())
