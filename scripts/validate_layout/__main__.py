from validate_layout.cli import main

raise SystemExit(main())
