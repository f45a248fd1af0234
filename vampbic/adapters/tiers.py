"""Tiers, as Praat and ELAN have them: rows of labels, within which none overlap."""

from collections.abc import Iterable, Sequence

from vampbic.segmentation import Annotation, Segment

REGIONS, POINTS = "Segments", "Points"


def as_tiers(segments: Iterable[Segment], name: str) -> dict[str, list[Segment]]:
    """As few as hold the segments: `name`, then `name` 2 and so on.

    >>> tiers = as_tiers([Segment(0, 2), Segment(1, 3), Segment(2, 4)], "Turns")
    >>> {name: len(parts) for name, parts in tiers.items()}
    {'Turns': 2, 'Turns 2': 1}
    """
    tiers: list[list[Segment]] = []
    for part in sorted(segments, key=lambda part: (part.start, part.end)):
        free = (tier for tier in tiers if tier[-1].end <= part.start > tier[-1].start)
        if tier := next(free, None):
            tier.append(part)
        else:
            tiers.append([part])
    return {f"{name} {n}" if n > 1 else name: tier for n, tier in enumerate(tiers, 1)}


def is_ours(name: str) -> bool:
    return name.rstrip(" 0123456789") in (REGIONS, POINTS)


def from_tiers(tiers: Sequence[tuple[str, Sequence[Segment]]]) -> Annotation:
    """All their labels. Another program's may be layers of one sound, so a warning names them."""
    names = [name for name, parts in tiers if parts]
    several = len(names) > 1 and not all(map(is_ours, names))
    warnings = (f"the tiers {', '.join(names)} were read together",) if several else ()
    return Annotation(tuple(part for _, parts in tiers for part in parts), warnings=warnings)
