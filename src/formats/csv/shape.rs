//! Which separator a text has, and how much it looks like a table.

use super::cells::CsvCells;

/// Rows that detection and the choice of separator look at.
const SAMPLED_ROWS: usize = 20;

/// The separator to read `bytes` with. The rows are compared only if the first leaves a choice.
pub fn separator(bytes: &[u8]) -> u8 {
    let mut present = candidates(bytes);
    if let (Some(only), None) = (present.next(), present.next()) {
        return only;
    }
    let count = |separator: &u8| memchr::memchr_iter(*separator, bytes).count();
    let commonest = || b"\t;,".iter().copied().max_by_key(count).unwrap_or(b',');
    TableShape::best(bytes).map_or_else(commonest, |shape| shape.separator)
}

/// The separators that the first row may have.
fn candidates(bytes: &[u8]) -> impl Iterator<Item = u8> {
    // Where there are quotes, a row can have several lines.
    let end = memchr::memchr2(b'\n', b'"', bytes).filter(|&at| at > 1 && bytes[at] == b'\n');
    let first_row = &bytes[..end.unwrap_or(bytes.len())];
    (*b",;\t").into_iter().filter(move |&separator| memchr::memchr(separator, first_row).is_some())
}

/// What the first rows look like with one separator.
#[derive(Default)]
pub struct TableShape {
    separator: u8,
    pub rows: usize,
    pub columns: usize,
    /// Cells that start with a space, run to a sentence or hold `=`, as the pieces of other text do.
    pub prose: usize,
    /// Cells of the first row that could name a column.
    names: usize,
    /// Cells below the first row that start with a digit.
    numbers: usize,
}

impl TableShape {
    /// The separator that gives each row the same number of cells, and the most of them.
    pub fn best(bytes: &[u8]) -> Option<Self> {
        candidates(bytes).filter_map(|separator| Self::of(bytes, separator)).max_by_key(|shape| {
            match shape.separator {
                // Where semicolons or tabs separate, commas are often decimal points.
                b',' => shape.columns - 1,
                _ => 2 * (shape.columns - 1) + 1,
            }
        })
    }

    #[inline(never)]
    fn of(bytes: &[u8], separator: u8) -> Option<Self> {
        let (mut shape, mut cells) = (Self { separator, ..Self::default() }, CsvCells::new(bytes, separator));
        while shape.rows < SAMPLED_ROWS && cells.next_row().is_some() {
            let mut columns = 0;
            loop {
                let cell = cells.cell().ok()?;
                shape.count(&bytes[cell.text.clone()], cell.all.start < cell.text.start);
                columns += 1;
                if cell.ends_row {
                    break;
                }
            }
            if columns < 2 || (shape.rows > 0 && columns != shape.columns) {
                return None;
            }
            (shape.rows, shape.columns) = (shape.rows + 1, columns);
        }
        (shape.rows > 0).then_some(shape)
    }

    fn count(&mut self, text: &[u8], is_quoted: bool) {
        // A space counts for one, and an equals sign for a whole sentence.
        let weigh = |&byte: &u8| usize::from(byte == b' ') + 5 * usize::from(byte == b'=');
        self.prose +=
            usize::from(!is_quoted && (text.starts_with(b" ") || text.iter().map(weigh).sum::<usize>() > 4));
        if self.rows == 0 {
            let is_name =
                |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b' ') || !byte.is_ascii();
            self.names += usize::from(
                text.first().is_some_and(|first| !first.is_ascii_digit()) && text.iter().all(is_name),
            );
        } else {
            self.numbers += usize::from(text.first().is_some_and(u8::is_ascii_digit));
        }
    }

    /// Whether the first row looks like names above data.
    pub fn has_headers(&self) -> bool {
        self.names == self.columns && self.numbers > 0
    }
}
