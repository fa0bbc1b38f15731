from smith.cli import main

raise SystemExit(main())
