KNOWN: dict[tuple[str, str], tuple[int, str]] = {}
