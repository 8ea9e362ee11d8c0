"""The `jevc` program."""


def main() -> None:
    from jevc.cli.main import run

    run()


if __name__ == "__main__":
    main()
