"""Shares, as views word them."""


def percent(part: float, whole: float = 1) -> str:
    """Whole percents, but never "0%" for some or "100%" for not quite all."""
    if not whole:
        return "-"
    share = part / whole
    if 0 < share < 0.095:
        return f"{100 * share:.2g}%" if share >= 1e-6 else "<0.0001%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"
