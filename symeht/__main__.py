"""The process's entry point."""

import gc


def run() -> int:
    gc.set_threshold(200_000)  # collecting garbage would take a quarter of the time that SymPy needs to load
    from symeht.cli import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    raise SystemExit(run())
