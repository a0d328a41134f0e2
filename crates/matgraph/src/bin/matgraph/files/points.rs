//! Tables of points, from `.npy` or from text as spreadsheets and scripts save it.

use super::npy;
use crate::flags::number;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::Path;

/// Points of two or three coordinates, each within the range of a float32.
pub struct Table {
    pub columns: usize,
    pub numbers: Vec<f64>,
}

/// Reads a point file. Its first bytes tell the format, not its name.
pub fn read(path: &Path) -> Result<Table> {
    let table = std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    table.with_context(|| format!("cannot read points from {}", path.display()))
}

fn parse(bytes: &[u8]) -> Result<Table> {
    let (columns, numbers) =
        if bytes.starts_with(npy::MAGIC) { npy::read_table(bytes)? } else { read_text(bytes)? };
    ensure!(
        matches!(columns, 2 | 3),
        "it has {columns} columns, but points need 2 (uv) or 3 (position)"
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

/// One point a line. Blank lines, `#` comments and a first line of column names are passed over.
fn read_text(bytes: &[u8]) -> Result<(usize, Vec<f64>)> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "it is neither a .npy array nor UTF-8 or UTF-16 text");
    let lines = text
        .lines()
        .map(str::trim)
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));

    let (mut columns, mut numbers) = (None, Vec::new());
    for (index, (line, line_number)) in lines.enumerate() {
        let cells = cells(line);
        let is_name =
            |cell: &&str| cell.starts_with(char::is_alphabetic) && cell.parse::<f64>().is_err();
        let expected = *columns.get_or_insert(cells.len());
        if index == 0 && cells.iter().all(is_name) {
            continue;
        }
        ensure!(
            cells.len() == expected,
            "line {line_number} has {} columns, but the first has {expected}",
            cells.len()
        );
        for cell in cells {
            numbers.push(number(cell).map_err(|error| anyhow!("line {line_number}: {error}"))?);
        }
    }
    Ok((columns.context("it is empty")?, numbers))
}

/// Semicolons and tabs are tried before commas, so that a decimal comma is seen as one.
fn cells(line: &str) -> Vec<&str> {
    match [';', '\t', ','].into_iter().find(|&separator| line.contains(separator)) {
        Some(separator) => {
            line.split(separator).map(|cell| cell.trim().trim_matches('"')).collect()
        }
        None => line.split_whitespace().collect(),
    }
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
        ];
        for bytes in spellings.iter().map(|text| text.as_bytes()).chain([&utf16[..]]) {
            let table = parse(bytes).unwrap();
            assert_eq!((table.columns, table.numbers), (2, vec![0.5, -1.0, 2.0, 30.0]));
        }
    }

    #[test]
    fn bad_text_names_its_line_and_cause() {
        for (text, message) in [
            ("1,2\n3,4,5", "line 2 has 3 columns"),
            ("0,5;1,5", "decimal comma"),
            ("1,2\nx,y", "line 2: `x` is not a number"),
            ("nan,nan", "line 1"),
            ("1,2,3,4", "4 columns"),
            ("", "empty"),
        ] {
            let error = parse(text.as_bytes()).err().unwrap().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
