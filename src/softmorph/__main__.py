from softmorph.cli import main

raise SystemExit(main())
