from bayesdb.cli import main

main()
