"""Tables: pasted cells, CSV, Markdown, and workbooks once they are text."""

from .accounting import each_as_the_count
from .cells import Table, TableRow
from .columns import ONE_EACH, Columns
from .doubts import ask_about_row
from .lists import read_list_line
from .numbers import count_in, heads
from .results import Question, Tally, Unclear
from .rows import BLANK, unit_in
from .shared_cells import columns_of
from .text import quoted
from .units import add_row
from .words import DATE, NOTE, TOTAL


def read_tables(tables: list[Table], tally: Tally) -> None:
    found = columns_of(tables, tally.keeping)
    # Beside a table that names its counts, the rest are titles, price lists and notes.
    named = any(columns.headed("count") for columns in found)
    headed = any(columns.table.headings for columns in found)
    for columns in found:
        table, counts = columns.table, columns.counts()
        top = table.headings or table.rows[0]
        tally.begin_sheet(table.sheet)
        if headed and not table.headings:
            _pass_over(table.rows, "not under the headings", tally)
        elif not counts or (named and not columns.headed("count")):
            rows = [table.headings, *table.rows] if table.headings else table.rows
            _pass_over(rows, "no column is headed Count", tally)
        elif columns.side_by_side():
            tally.problems.append(
                f"Line {top.number}: {quoted(top.text)} heads tables that stand side by side. "
                "Put one below the other, in the same columns."
            )
        elif columns.is_sure(counts):
            _read_table(columns, counts[0], tally)
        elif (answer := tally.ask(question := columns.question(counts))) == ONE_EACH:
            _read_table(Columns(table.with_one_each(), tally.keeping), 0, tally)
        elif answer:
            _read_table(columns, int(answer), tally)
        else:
            _unanswered(top, question, "count", tally)


def _unanswered(top: TableRow, question: Question, what: str, tally: Tally) -> None:
    # First, so that it is never among the problems left off a long list.
    tally.problems.insert(
        0,
        f"Line {top.number}: which column holds the {what}: "
        f"{' or '.join(label for key, label in question.options if key != ONE_EACH)}? "
        f"Choose it, or make it the only column headed {what.capitalize()}.",
    )


def _pass_over(rows: list[TableRow], why: str, tally: Tally) -> None:
    for row in rows:
        tally.pass_over(row.number, row.text, why)


def _read_table(columns: Columns, count: int, tally: Tally) -> None:
    table, layout = columns.table, columns.layout(count)
    top = table.headings or table.rows[0]
    if question := columns.type_question(layout):
        if not (answer := tally.ask(question)):
            _unanswered(top, question, "type", tally)
            return
        if int(answer) != layout["type"]:
            layout = {"count": count, "type": int(answer)}
    kept = columns.kept(layout)
    for label in columns.unused([*layout.values(), *kept.values()]):
        tally.pass_over(top.number, label, "a column that is not used")
    so_far = 0
    for row in table.rows:
        with tally.on_line(row.number):
            if not table.headings and len(row.filled) == 1:
                read_list_line(row.number, row.text, tally)
            elif why := _why_no_unit(table, row, layout, so_far):
                tally.pass_over(row.number, row.text, why)
            else:
                _check_width(table, row, count)
                line, times = unit_in(table, row, layout, kept)
                aside = "".join(row[count].partition("(")[1:])
                if aside and (others := each_as_the_count(aside, line.type)):
                    ask_about_row(row.number, row.text, line, times, others, tally)
                elif table.headings:
                    tally.add(line, times)
                else:
                    add_row(row.number, row.filled, line, times, tally)
                so_far += line.count * times


def _why_no_unit(table: Table, row: TableRow, layout: dict[str, int], so_far: int) -> str:
    """Why the row is passed over, or "" if it is meant as a unit, good or bad."""
    if table.is_exact(row):
        return ""
    count, opening = row[layout["count"]], row.filled[0]
    label = row[layout.get("type")] or row[layout.get("name")]
    counted = count_in(count)
    if TOTAL.search(label or opening):
        return "a total"
    if count.lower() in BLANK:
        return "no count"
    if NOTE.match(label or opening):
        return "a note"
    if counted and not label and heads(counted["count"]) == so_far:
        return "a total"
    in_words = not counted and count[0].isalpha()
    # A sentence with a comma in it spills into the count's column.
    sentence = ":" in opening or count.endswith(".") or f"{label} {count}".count(" ") > 3
    if in_words and (sentence or len(row.filled) == 1):
        return "a note"
    if not table.headings and not so_far and (in_words or DATE.search(row.text)):
        return "a title or headings"
    return ""


def _check_width(table: Table, row: TableRow, count: int) -> None:
    """In a comma-separated row, 1,200 or 1,5 without quotation marks shifts the cells after it."""
    if table.separator == "," and table.headings:
        extra = row.cells[len(table.headings.cells) :]
        split = row[count + 1].isdecimal() and len(row[count + 1]) == 3
        if any(cell.isdecimal() for cell in extra) or (extra and split):
            raise Unclear(
                f"{quoted(','.join(row.cells))} has more cells than there are headings. "
                'Put quotation marks round anything with a comma in it, as in "1,200".'
            )
