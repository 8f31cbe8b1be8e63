"""Numbers for people to read."""


def abbreviate(number: float) -> str:
    """Whole numbers in full below 10,000, and others to about three digits: 699M, 3.2B."""
    if abs(number) < 9999.5:
        return f"{number:.0f}" if number == int(number) or abs(number) >= 100 else f"{number:.3g}"
    scaled = number
    for suffix in "KMBT":
        scaled /= 1000
        if abs(scaled) < 999.5:
            return (f"{scaled:.0f}" if abs(scaled) >= 100 else f"{scaled:.1f}".removesuffix(".0")) + suffix
    return f"{number:.2g}"
