//! Whole inputs to JSON Lines or CSV in one call, for the command line and the JavaScript API.

mod arguments;
mod parallel;

use std::{rc::Rc, sync::Arc};

pub use arguments::Arguments;

use super::Files;
use super::decoders::Decoders;
use super::filter::{Criteria, Matcher, notes};
use super::order::select;
use super::output::{Columns, RecordFilter, WriteSummary};
use super::reader::{RecordReader, next_window};
use super::store::{Catalog, Chunker, Index, Loader, Shown, measure};
use crate::decoder::SURVEY_SIZE;
use crate::formats::Format;
use crate::protocol::records::{Order, Scope};
use crate::protocol::session::{Input, InputFile};
use crate::protocol::{Finding, SchemaSource, Severity};

/// Below this many bytes, starting threads costs more than it saves.
const PARALLEL_FROM_BYTES: u64 = 1 << 20;

/// What the records of one chunk weigh. One thread is fastest if a chunk's JSON stays in the processor's cache;
/// several, if they seldom hand one on.
const CACHED_WINDOW: u64 = 128 << 10;
const SHARED_WINDOW: u64 = 1 << 20;

/// One run.
pub struct Job<'j> {
    pub arguments: &'j Arguments,
    pub inputs: Vec<InputFile>,
    pub files: &'j (dyn Files + Sync),
    pub schemas: &'j [SchemaSource],
    /// Makes formats of your own, once for each decoder. `&Vec::new` adds none.
    pub formats: &'j (dyn Fn() -> Vec<Rc<dyn Format>> + Sync),
    pub threads: usize,
}

/// What a run has to say besides its records.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// About the schemas, the inputs as a whole and the filter.
    pub findings: Vec<Finding>,
    /// Whether one of them, or a finding of a written record, is an error.
    pub has_errors: bool,
}

/// Decodes the inputs and hands the output to `write` in chunks of whole records.
///
/// An `Err` is a sentence about a wrong argument or a file that could not be read, or comes from `write`.
///
/// ```
/// use magicbyte::engine::batch::{Arguments, Job, run};
/// use magicbyte::protocol::session::InputFile;
///
/// let inputs = vec![InputFile { id: 0, path: "message.txt".into(), size: 12 }];
/// let files = vec!["hello, Kafka"];
/// let job = Job { arguments: &Arguments::default(), inputs, files: &files, schemas: &[], formats: &Vec::new, threads: 1 };
/// let mut lines = Vec::new();
/// run(job, &mut |chunk| Ok(lines.extend_from_slice(chunk)))?;
/// assert!(String::from_utf8_lossy(&lines).contains(r#""data":"hello, Kafka""#));
/// # Ok::<(), String>(())
/// ```
pub fn run(job: Job, write: &mut dyn FnMut(&[u8]) -> Result<(), String>) -> Result<Report, String> {
    let Job { arguments, inputs, files, schemas, formats, threads } = job;
    let (options, filter) = (arguments.options(), arguments.filter());
    // A wrong filter is refused before any file is read.
    Criteria::new(&filter, &options, &Index::default())?;
    let matcher =
        (!filter.search.text.is_empty()).then(|| Matcher::new(&filter.search, &options)).transpose()?;

    let library = arguments.library(schemas)?;
    let catalog = Catalog::new(Input { files: inputs, form: arguments.form()?, ..Input::default() }, files);
    let threads = if catalog.bytes < PARALLEL_FROM_BYTES { 1 } else { threads };
    let sample: Arc<[_]> = catalog.sample(files).into();
    let decoders = || Decoders::new(options.clone(), library.clone(), formats(), sample.clone());
    let mut first_decoders = decoders()?;

    let index = index(&catalog, files, threads)?;
    let natural = if catalog.is_timeline(files) { Order::Time } else { Order::Input };
    let criteria = Criteria::new(&filter, &options, &index)?;
    // A filter looks at hidden data too, to count its matches there.
    let searched = if criteria.narrows {
        Shown { uncommitted: true, deleted: true, ..criteria.shown }
    } else {
        criteria.shown
    };
    let is_searched = |id| !index.marks.hides(id, searched) && criteria.admits(&index, id);
    let ids = select(&index, arguments.order.unwrap_or(natural), &is_searched);
    let record_filter =
        RecordFilter { matcher, finding: criteria.finding, hidden: index.marks.hidden(criteria.shown) };
    let (index, catalog) = (&index, &catalog);
    let mut reader = RecordReader {
        index,
        catalog,
        files,
        loader: &mut Loader::default(),
        decoders: &mut first_decoders,
        masker: None,
    };
    let (layout, mut start) = (&reader.plan(arguments.output.unwrap_or_default(), &ids, None)?, Vec::new());
    layout.write_start(&mut start);
    write(&start)?;

    let mut all = WriteSummary::default();
    let (mut rest, window_weight) = (&ids[..], if threads == 1 { CACHED_WINDOW } else { SHARED_WINDOW });
    parallel::in_order(
        threads,
        || rest.split_off(..next_window(rest, index, window_weight)).filter(|window| !window.is_empty()),
        || {
            let (mut decoders, mut loader, mut record_filter, mut room) =
                (decoders(), Loader::default(), record_filter.clone(), 0);
            move |window| -> Result<_, String> {
                let decoders = decoders.as_mut().map_err(|reason| reason.clone())?;
                let mut out = Vec::with_capacity(room);
                let summary =
                    RecordReader { index, catalog, files, loader: &mut loader, decoders, masker: None }
                        .write(window, layout, &mut record_filter, &mut out)?;
                room = out.len() + out.len() / 8;
                Ok((out, summary))
            }
        },
        |written| {
            let (out, summary) = written?;
            all.has_error |= summary.has_error;
            all.has_met_column |= summary.has_met_column;
            all.hidden_matches += summary.hidden_matches;
            write(&out)
        },
    )?;

    let mut findings = [library.findings(), &index.findings(&options), &criteria.guesses].concat();
    #[cfg(feature = "engine")]
    findings.extend(library.strict_verdicts());
    findings.extend((all.hidden_matches > 0).then(|| notes::hidden_matches(all.hidden_matches)));
    if let (Scope::Column(column), Some(_)) = (&filter.search.scope, &record_filter.matcher)
        && !all.has_met_column
        && !ids.is_empty()
    {
        let mut columns = Columns::default();
        reader.learn_columns(&ids[..ids.len().min(SURVEY_SIZE)], &mut columns)?;
        findings.push(notes::unknown_column(column, &columns.paths()));
    }
    let has_errors = all.has_error || findings.iter().any(|finding| finding.severity == Severity::Error);
    Ok(Report { findings, has_errors })
}

fn index(catalog: &Catalog, files: &(dyn Files + Sync), threads: usize) -> Result<Index, String> {
    let (mut chunker, mut index) = (Chunker::new(catalog), Index::new(catalog));
    parallel::in_order(
        threads,
        || chunker.next(catalog, files),
        || {
            let mut scratch = Vec::new();
            move |chunk| measure(chunk, catalog, files, &mut scratch)
        },
        |measured| {
            index.absorb(measured, catalog);
            Ok(())
        },
    )?;
    Ok(index)
}
