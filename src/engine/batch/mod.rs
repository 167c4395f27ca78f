//! Whole inputs to JSON Lines or CSV in one call, for the command line and the JavaScript API.

mod arguments;
mod indexing;
mod parallel;

use std::{rc::Rc, sync::Arc};

pub use arguments::Arguments;

use super::Files;
use super::decoders::Decoders;
use super::filter::{Criteria, Matcher, notes};
use super::order::select;
use super::output::{Columns, MAX_WAITING, RecordFilter, Reorder, WriteSummary, WrittenLines};
use super::reader::RecordReader;
use super::store::{Catalog, Index, Loader, Shown};
use crate::decoder::SURVEY_SIZE;
use crate::formats::Format;
use crate::protocol::records::{Order, Scope};
use crate::protocol::session::{Input, InputFile};
use crate::protocol::{Finding, SchemaSource, Severity};

/// Below this many bytes, starting threads costs more than it saves.
const PARALLEL_FROM_BYTES: u64 = 1 << 20;

/// What the blocks of one task weigh. One thread is fastest if a task's JSON stays in the processor's cache;
/// several, if they seldom hand one on.
const CACHED_WEIGHT: u64 = 128 << 10;
const SHARED_WEIGHT: u64 = 1 << 20;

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
    let has_limits = Criteria::new(&filter, &options, &Index::default())?.has_limits;
    let matcher =
        (!filter.search.text.is_empty()).then(|| Matcher::new(&filter.search, &options)).transpose()?;

    let library = arguments.library(schemas)?;
    let catalog = Catalog::new(Input { files: inputs, form: arguments.form()?, ..Input::default() }, files);
    let threads = if catalog.bytes < PARALLEL_FROM_BYTES { 1 } else { threads };
    let sample: Arc<[_]> = catalog.sample(files).into();
    let decoders = || Decoders::new(options.clone(), library.clone(), formats(), sample.clone());
    let mut first_decoders = decoders()?;

    // With a topic or a bound, the index first rules out records that then need no decoding.
    let (index, early) =
        indexing::index(&catalog, files, (matcher.as_ref(), !has_limits), &decoders, threads)?;
    let natural = if catalog.is_timeline(files) { Order::Time } else { Order::Input };
    let criteria = Criteria::new(&filter, &options, &index)?;
    // A filter looks at hidden data too, to count its matches there.
    let searched = if criteria.narrows {
        Shown { uncommitted: true, deleted: true, ..criteria.shown }
    } else {
        criteria.shown
    };
    let is_searched = |id| !index.marks.hides(id, searched) && criteria.admits(&index, id);
    let is_candidate = |id| (matcher.is_none() || early.candidates.has(id)) && is_searched(id);
    let ids = select(&index, arguments.order.unwrap_or(natural), &is_candidate);
    let record_filter =
        RecordFilter { matcher, finding: criteria.finding, hidden: index.marks.hidden(criteria.shown) };
    let surveyed: Vec<_> = (0..index.count()).filter(|&id| is_searched(id)).take(SURVEY_SIZE).collect();
    let untested = std::iter::successors(early.untested.next(0), |id| early.untested.next(id + 1));
    let untested = untested.filter(|&id| is_searched(id)).count() as u32;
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

    let mut all = WriteSummary { has_met_column: early.has_met_column, ..WriteSummary::default() };
    let (mut rest, task_weight) = (&ids[..], if threads == 1 { CACHED_WEIGHT } else { SHARED_WEIGHT });
    while !rest.is_empty() {
        let (tasks, mut reorder) = Reorder::plan(&mut rest, index, (task_weight, MAX_WAITING), files);
        let mut tasks = tasks.into_iter();
        parallel::in_order(
            threads,
            || tasks.next(),
            || {
                let (mut decoders, mut loader, mut record_filter, mut room) =
                    (decoders(), Loader::default(), record_filter.clone(), 0);
                move |task: Vec<_>| -> Result<_, String> {
                    let decoders = decoders.as_mut().map_err(|reason| reason.clone())?;
                    let mut lines =
                        WrittenLines { bytes: Vec::with_capacity(room), ..WrittenLines::default() };
                    let summary =
                        RecordReader { index, catalog, files, loader: &mut loader, decoders, masker: None }
                            .write(&task, layout, &mut record_filter, &mut lines)?;
                    room = lines.bytes.len() + lines.bytes.len() / 8;
                    Ok((lines, summary))
                }
            },
            |written| {
                let (lines, summary) = written?;
                all.has_error |= summary.has_error;
                all.has_met_column |= summary.has_met_column;
                all.hidden_matches += summary.hidden_matches;
                reorder.add(lines)?.map_or(Ok(()), |lines| write(&lines.bytes))?;
                while let Some(lines) = reorder.next_lines()? {
                    write(&lines.bytes)?;
                }
                Ok(())
            },
        )?;
    }

    let mut findings = [library.findings(), &index.findings(&options), &criteria.guesses].concat();
    #[cfg(feature = "engine")]
    findings.extend(library.strict_verdicts());
    findings.extend(criteria.warnings(index));
    findings.extend(notes::not_tested(untested, filter.search.scope.part()));
    findings.extend((all.hidden_matches > 0).then(|| notes::hidden_matches(all.hidden_matches)));
    if let (Scope::Column(column), Some(_)) = (&filter.search.scope, &record_filter.matcher)
        && !all.has_met_column
        && !surveyed.is_empty()
    {
        let mut columns = Columns::default();
        reader.learn_columns(&surveyed, &mut columns)?;
        findings.push(notes::unknown_column(column, &columns.paths()));
    }
    let has_errors = all.has_error || findings.iter().any(|finding| finding.severity == Severity::Error);
    Ok(Report { findings, has_errors })
}
