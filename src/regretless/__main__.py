from regretless.cli import main

main()
