"""`python -m studio` is the `tapdeck` command."""

import sys

from studio.cli.main import main

sys.exit(main())
