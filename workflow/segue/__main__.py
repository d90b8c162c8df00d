import sys

from segue.app.cli import main

sys.exit(main())
