//! Tables of points, from `.npy` or from text as spreadsheets and scripts save it.

use crate::flags::number;
use anyhow::{Context, Result, anyhow, bail, ensure};
use matgraph_files::npy;
use matgraph_system::fs;
use std::{io::Read, path::Path};

/// The largest point file.
const FILE_BYTES: u64 = 2 << 30;
const DECIMALS: &str = "decimals take a point, as in 0.5";

/// Points of two or three coordinates, each within the range of a float32.
pub struct Table {
    pub columns: usize,
    pub numbers: Vec<f64>,
}

/// Reads a point file. Its first bytes tell the format, not its name.
pub fn read(path: &Path) -> Result<Table> {
    let table = bytes(path).and_then(|bytes| parse(&bytes));
    table.with_context(|| format!("cannot read points from {}", path.display()))
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large = || anyhow!("it is larger than the limit of {} GiB", FILE_BYTES >> 30);
    ensure!(fs::metadata(path)?.len() <= FILE_BYTES, too_large());
    // A pipe has no length.
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= FILE_BYTES, too_large());
    Ok(bytes)
}

fn parse(bytes: &[u8]) -> Result<Table> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "it is an .npz or a workbook; save it as .npy or CSV"
    );
    let (columns, numbers) =
        if bytes.starts_with(npy::MAGIC) { npy::read_table(bytes)? } else { read_text(bytes)? };
    ensure!(
        matches!(columns, 2 | 3),
        "it has {columns} columns, but points need 2 (uv) or 3 (position); a header can name them x, y and z, and {DECIMALS}"
    );
    if let Some(index) = numbers.iter().position(|&x| !(x as f32).is_finite()) {
        bail!(
            "the point at index {} holds {}, which is not a finite float32",
            index / columns,
            numbers[index]
        );
    }
    Ok(Table { columns, numbers })
}

/// One point a line. Blank lines, comments and lines of words above the first point are passed
/// over; the last of those may name the columns.
fn read_text(bytes: &[u8]) -> Result<(usize, Vec<f64>)> {
    // Numbers are the same in every code page, so a label that is not UTF-8 does no harm.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!text.contains('\0'), "it is neither a .npy array nor text; save it as UTF-8");
    if text.contains('"')
        && let Some(Record { line, is_open: true, .. }) = records(&text).last()
    {
        bail!("line {line} opens a quote that is never closed");
    }
    let mut rows = records(&text).map(Row::new).filter(|row| !row.cells.is_empty()).peekable();

    let first = rows.clone().find(|row| !row.is_comment && !is_header(&row.cells));
    let (width, mut header) = (first.map(|row| row.cells.len()), None::<Vec<_>>);
    loop {
        let is_named = header.as_deref().and_then(axes).is_some();
        match rows.next_if(|row| !is_named && (row.is_comment || is_header(&row.cells))) {
            Some(row) if row.is_comment && !row.names_columns(width) => {}
            Some(row) => header = Some(row.cells),
            None => break,
        }
    }
    let width = width.or(header.as_ref().map(Vec::len)).context("it is empty")?;
    // A title has any number of words, but names of axes must match the rows.
    let header = header.filter(|names| names.len() == width || axes(names).is_some());
    let width = header.as_ref().map_or(width, Vec::len);
    let picks = header.map(|names| {
        axes(&names).unwrap_or_else(|| (0..width).filter(|&at| !is_index(names[at])).collect())
    });
    let (picks, mut numbers) = (picks.unwrap_or_else(|| (0..width).collect()), Vec::new());
    for Row { cells, line, is_comment } in rows {
        let fits = cells.len() <= width && picks.iter().all(|&pick| pick < cells.len());
        if is_comment {
            let is_point =
                fits && picks.iter().all(|&pick| pick > 0 && number(cells[pick]).is_ok());
            ensure!(
                !is_point,
                "line {line} may be a comment or a point; remove it, or quote its label"
            );
            continue;
        }
        ensure!(
            fits,
            "line {line} has {} columns, but the first has {width}; {DECIMALS}",
            cells.len()
        );
        for &pick in &picks {
            numbers.push(number(cells[pick]).map_err(|error| anyhow!("line {line}: {error}"))?);
        }
    }
    Ok((picks.len(), numbers))
}

/// A line, or several if a quoted cell holds line breaks.
struct Record<'a> {
    text: &'a str,
    line: usize,
    is_open: bool,
}

fn records(text: &str) -> impl Iterator<Item = Record<'_>> + Clone {
    let mut lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    // Files that were joined keep their byte-order marks, and DOS ends a file with Ctrl-Z.
    let marks = ['\u{feff}', '\x1a'];
    let offset = move |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    std::iter::from_fn(move || {
        let (first, line) = lines.next().map(|(first, line)| (first.trim_matches(marks), line))?;
        let (mut last, mut is_open) =
            (first, comment(first).is_none() && ends_quoted(first, false));
        while is_open && let Some((next, _)) = lines.next() {
            (last, is_open) = (next, ends_quoted(next, true));
        }
        Some(Record { text: &text[offset(first)..offset(last) + last.len()], line, is_open })
    })
}

/// A quote opens only at the start of a cell, so the mark for inches is no quote.
fn ends_quoted(line: &str, starts_quoted: bool) -> bool {
    line.match_indices('"').fold(starts_quoted, |is_quoted, (at, _)| {
        let before = line[..at].trim_end_matches(' ');
        !is_quoted && (before.is_empty() || before.ends_with([',', ';', '\t', '|', '"']))
    })
}

#[derive(Clone)]
struct Row<'a> {
    cells: Vec<&'a str>,
    line: usize,
    is_comment: bool,
}

impl<'a> Row<'a> {
    fn new(Record { text, line, .. }: Record<'a>) -> Self {
        let comment = comment(text);
        Self { cells: cells(comment.unwrap_or(text)), line, is_comment: comment.is_some() }
    }

    /// Whether this is a header for rows of this width. NumPy writes its header as a comment.
    fn names_columns(&self, width: Option<usize>) -> bool {
        Some(self.cells.len()) == width && axes(&self.cells).is_some()
    }
}

/// What follows `#` or `//`. A spreadsheet's errors start with `#` too, and their rows must not
/// vanish.
fn comment(line: &str) -> Option<&str> {
    const ERRORS: [&str; 8] =
        ["N/A", "DIV/0", "VALUE!", "REF!", "NAME?", "NUM!", "NULL!", "SPILL!"];
    let comment = ["#", "//"].iter().find_map(|mark| line.trim_start().strip_prefix(mark));
    comment.filter(|comment| !ERRORS.iter().any(|error| comment.starts_with(error)))
}

/// Whether a column of this name numbers the rows. pandas gives that one no name.
fn is_index(name: &str) -> bool {
    ["", "id", "index"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Words, or the `,0,1` that pandas puts above columns with no names.
fn is_header(cells: &[&str]) -> bool {
    let is_word = |cell: &&str| {
        cell.is_empty() || cell.starts_with(char::is_alphabetic) && cell.parse::<f64>().is_err()
    };
    cells.iter().all(is_word) || matches!(cells, ["", "0", "1"] | ["", "0", "1", "2"])
}

/// The columns called `x`, `y` and perhaps `z`, or else `u` and `v`.
fn axes(names: &[&str]) -> Option<Vec<usize>> {
    let column = |axis: &&str| {
        // A unit may follow, as in `x (m)`.
        let mut stems = names.iter().map(|name| name.split([' ', '(', '[']).next().unwrap_or(name));
        stems.position(|stem| stem.eq_ignore_ascii_case(axis))
    };
    let axes = [&["x", "y", "z"][..], &["x", "y"], &["u", "v", "z"], &["u", "v"]];
    axes.iter().find_map(|axes| axes.iter().map(column).collect())
}

/// What is between the cells of a line. Commas come last, so that a decimal comma is seen as one.
fn separator(line: &str) -> char {
    let is_number = |word: &str| {
        word.trim_matches(',') == word && word.replacen(',', ".", 1).parse::<f64>().is_ok()
    };
    let is_spaced =
        !line.contains(',') || line.trim().contains(' ') && line.split_whitespace().all(is_number);
    let rare = [';', '\t', '|']
        .into_iter()
        .find(|&rare| line.trim().split('"').step_by(2).any(|bare| bare.contains(rare)));
    rare.unwrap_or(if is_spaced { ' ' } else { ',' })
}

/// The cells of a line, without the empty ones at its end.
fn cells(line: &str) -> Vec<&str> {
    let (separator, mut is_quoted) = (separator(line), false);
    let cells = line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    let cells = cells.map(|cell| cell.trim().trim_matches('"').trim());
    let mut cells: Vec<_> = cells.filter(|cell| separator != ' ' || !cell.is_empty()).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn text_reads_alike_however_it_was_saved() {
        let utf16: Vec<u8> =
            "\u{feff}0.5,-1\r\n2,3e1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let spellings = [
            "0.5,-1\n2,3e1",
            "\u{feff}u,v\r\n0.5, -1\r\n\r\n2,30\r\n",
            "# x y\n0.5  -1\n2 30",
            "\"0.5\";\"-1\"\n2;30",
            "0.5\t-1\n2\t30",
            "0.5,-1,\r,,\r2,30,\r",
            "Points on the hill\n\nsep=;\nX (m);Y (m)\n0.5;-1\n2;30",
            ",x,y\n0,0.5,-1\n1,2,30",
            ",0,1\n0,0.5,-1\n1,2,30",
            "name,v,u,weight\n\"a, b\",-1,0.5,7\nc,30,2,",
            "# made by a script\n# id,x,y\n7,0.5,-1\n# the last\n8,2,30",
            "//X,Y\n0.5,-1\n2,30\n\x1a",
            "\u{feff}0.5,-1\n\u{feff}2,30",
            "# x and y of each point\n0.5,-1\n2,30",
            "Id,east,north\n7,0.5,-1\n8,2,30",
            "x,y,note\n0.5,-1,\"a; b\"\n2,30,c",
            "x,note,y\n0.5,\"two\r\n\"\"3,4\"\"\n\nlines\",-1\n2,c,30",
            "x,y,pipe\n0.5,-1,5\" wide\n2,30,6\"",
        ];
        let others = [&utf16[..], b"x,y,name\n0.5,-1,caf\xe9\n2,30,b"];
        for bytes in spellings.iter().map(|text| text.as_bytes()).chain(others) {
            let table = parse(bytes).unwrap();
            assert_eq!((table.columns, table.numbers), (2, vec![0.5, -1.0, 2.0, 30.0]));
        }
    }

    #[test]
    fn bad_text_names_its_line_and_cause() {
        for (text, message) in [
            ("1,2\n3,4,5", "line 2 has 3 columns"),
            ("0,5;1,5", "decimal comma"),
            ("0,5 1,5", "decimal comma"),
            ("\"0,5\",\"1,5\"", "decimal comma"),
            ("x,y\n0,5,1", "decimals take a point"),
            ("“1”,“2”", "curly quotes"),
            ("1,2\nx,y", "line 2: `x` is not a number"),
            ("x,y\nNA,NA\n1,2", "line 2: `NA` is not a number"),
            ("1,2\n#DIV/0!,4", "line 2: `#DIV/0!` is not a number"),
            ("1,2\n3", "line 2 has 1 columns"),
            ("name,x,y\n#1,2,3", "line 2 may be a comment"),
            ("1\0,\x002\0", "save it as UTF-8"),
            ("nan,nan", "line 1"),
            ("1,2,3,4", "4 columns"),
            ("x,y,note\n1,2,\"a\n3,4,b", "line 2 opens a quote"),
            ("x,y,note\n1,2,\"a\nb\"\n3,z,c", "line 4: `z`"),
            ("", "empty"),
        ] {
            let error = parse(text.as_bytes()).err().unwrap().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
