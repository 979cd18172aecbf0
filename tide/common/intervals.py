"""How many standard errors make a 95% interval."""

Z_95 = 1.959963984540054
# Student's t where the series in `student` is not yet good to three figures.
_SMALL_T: dict[float, float] = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


def student(freedom: float) -> float:
    """The 97.5% point of t, by its Cornish-Fisher series."""
    if freedom in _SMALL_T:
        return _SMALL_T[freedom]
    z = Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / float(freedom**power) for power, term in enumerate(terms, 1))
