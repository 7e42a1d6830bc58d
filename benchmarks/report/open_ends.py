"""A report gives no end of a rating's interval that the games don't, even if the results do."""

import dataclasses

from runnerup.benchmarks.schema.outcome import Results
from runnerup.benchmarks.stats.ratings import with_open_ends


def with_open_ratings(results: Results) -> Results:
    """Files before version 3 hold the prior's end for an agent that never won or never lost."""
    if not (results.cross_play and (ratings := results.cross_play.ratings)):
        return results
    table = results.cross_play.table
    shares = {(a, b): cell.win_share.mean for a, row in table.items() for b, cell in row.items()}
    wins_against = [pair for pair, share in shares.items() if share > 0]
    wins_against += [pair[::-1] for pair, share in shares.items() if share < 1]
    opened = with_open_ends(ratings, wins_against)
    ends = dict(zip(ratings.elo.values(), opened.elo.values(), strict=True))
    curves = [
        dataclasses.replace(curve, intervals=[ends.get(each, each) for each in curve.intervals])
        for curve in results.curves
    ]
    cross_play = dataclasses.replace(results.cross_play, ratings=opened)
    return dataclasses.replace(results, cross_play=cross_play, curves=curves)
