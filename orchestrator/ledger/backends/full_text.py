"""Each database's own full-text search, over the terms of the library's passages."""

from typing import NamedTuple

from orchestrator.match.passages.terms import Groups


class FullText(NamedTuple):
    best: str  # takes a query and a limit, and gives the ids of the passages that match best
    how_many: str  # takes the same, and counts no further than the limit
    tidy: str  # after the library has changed
    both: str
    either: str
    quoted: str

    def query(self, groups: Groups) -> str:
        """A term holds only letters and digits, so none can be taken for an operator."""
        wanted = (
            self.either.join(f"({self.both.join(map(self.quoted.format, terms))})" for terms in choices)
            for choices in groups
        )
        return self.both.join(f"({group})" for group in wanted)


FTS5 = FullText(
    best="SELECT rowid FROM passage_index WHERE passage_index MATCH ? ORDER BY rank, rowid LIMIT ?",
    how_many="SELECT count(*) FROM (SELECT 1 FROM passage_index WHERE passage_index MATCH ? LIMIT ?)",
    # A search looks into each piece of the index. This joins them, and stops after so many pages.
    tidy="INSERT INTO passage_index (passage_index, rank) VALUES ('merge', -4000)",
    both=" AND ",
    either=" OR ",
    quoted='"{}"',
)
TSVECTOR = FullText(
    best="""SELECT id FROM passage_terms, to_tsquery('simple', ?) AS query WHERE to_tsvector('simple', terms) @@ query
        ORDER BY ts_rank(to_tsvector('simple', terms), query) DESC, id LIMIT ?""",
    how_many="""SELECT count(*) FROM (
        SELECT 1 FROM passage_terms WHERE to_tsvector('simple', terms) @@ to_tsquery('simple', ?) LIMIT ?) AS found""",
    tidy="ANALYZE passage_terms",
    both=" & ",
    either=" | ",
    quoted="'{}'",
)
