"""Maps random schemas and validates what random answers decode to."""

import sys

from fuzz.seeds import run
from tests.schema.generators import check_generated, check_soup

if __name__ == "__main__":
    sys.exit(run(check_generated, check_soup))
