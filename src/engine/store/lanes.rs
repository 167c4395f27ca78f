//! Sorts files into lanes: one for each folder of segments, and one for all the others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::decode::plural;
use crate::kafka::log::{self, SideFiles, TRANSACTION_STATE_TOPIC, file_name, folder_of};
use crate::protocol::{Finding, Severity};
use crate::sources::side_file::{self, CLEANER_OFFSETS, LOG_START_OFFSETS, read};
use crate::sources::{Files, SourceFile};

/// Sources that are read one after the other: a partition's segments, or all the other files.
#[derive(Default)]
pub struct Lane {
    pub name: String,
    pub sources: Vec<u32>,
    pub bytes: u64,
    /// The topic and partition that its folder names.
    pub partition: Option<(String, i32)>,
    /// Whether its folder is one that the broker does not serve.
    pub is_given_up: bool,
    /// Whether another folder holds the same partition. Its name is then its whole path.
    pub is_copy: bool,
    folder: String,
    checkpoints: SideFiles,
    side_files: Vec<SourceFile>,
}

/// Returns the lanes, and the file of each source. The logs come in the same order however they were given.
pub fn arrange(
    given: &[SourceFile],
    files: &dyn Files,
    findings: &mut Vec<Finding>,
) -> (Vec<Lane>, Vec<SourceFile>) {
    let (mut lanes, mut sources, mut skipped) = (Vec::<Lane>::new(), Vec::new(), Vec::new());
    let (mut others, mut folders) = (Lane::default(), FxHashMap::default());
    for file in given {
        let is_side_file = given.len() > 1 && side_file::is_skipped_among_others(&file.path);
        let lane = if is_side_file || file.path.ends_with(".log") {
            let (lane, paths) = folders.entry(folder_of(&file.path)).or_insert((None, FxHashSet::default()));
            // A browser gives two brokers' folders the same path.
            if !paths.insert(&file.path) && log::partition_of(&file.path).is_some() {
                (*lane, *paths) = (None, FxHashSet::from_iter([&file.path]));
            }
            let position = *lane.get_or_insert_with(|| {
                lanes.push(Lane::of_folder(&file.path));
                lanes.len() - 1
            });
            &mut lanes[position]
        } else {
            &mut others
        };
        if !is_side_file {
            lane.sources.push(sources.len() as u32);
            lane.bytes += file.size;
            sources.push(file.clone());
        } else if side_file::describes_its_folder(&file.path) {
            lane.side_files.push(file.clone());
        } else if !side_file::describes_partitions(&file.path) {
            skipped.push(file);
        }
    }
    lanes.sort_by(|a, b| a.folder.cmp(&b.folder));
    lanes.push(others);
    lanes.retain(|lane| !lane.sources.is_empty());
    for lane in &mut lanes {
        let path = |source: u32| &*sources[source as usize].path;
        lane.sources
            .sort_by_key(|&source| log::base_offset_of(path(source)).map(|base| (base, path(source))));
        lane.name = match lane.sources[..] {
            _ if lane.partition.is_some() => file_name(&lane.folder).to_owned(),
            [source] => file_name(path(source)).to_owned(),
            _ => plural(lane.sources.len(), "file"),
        };
    }
    let (skipped, severity) = if lanes.is_empty() {
        (given.iter().collect(), Severity::Warning)
    } else {
        (skipped, Severity::Info)
    };
    findings.extend(side_file::skipped(&skipped, severity));
    read_checkpoints(&mut lanes, given, files, findings);
    label_copies(&mut lanes);
    (lanes, sources)
}

/// These files lie beside the partitions' folders, and speak of those alone.
fn read_checkpoints(
    lanes: &mut [Lane],
    given: &[SourceFile],
    files: &dyn Files,
    findings: &mut Vec<Finding>,
) {
    let mut checkpoints = FxHashMap::default();
    for file in given.iter().filter(|file| side_file::describes_partitions(&file.path)) {
        let offsets = read(file, files, log::checkpoint_offsets, findings).map(FxHashMap::from_iter);
        checkpoints.extend(offsets.map(|offsets| ((folder_of(&file.path), file_name(&file.path)), offsets)));
    }
    for lane in lanes {
        let checkpoint = |name| checkpoints.get(&(folder_of(&lane.folder), name));
        // A log that starts at its first segment is left out.
        lane.checkpoints.log_start =
            checkpoint(LOG_START_OFFSETS).map(|it| it.get(&lane.name).copied().unwrap_or(0));
        lane.checkpoints.cleaned_until =
            checkpoint(CLEANER_OFFSETS).and_then(|it| it.get(&lane.name).copied());
    }
}

/// A folder that the broker has given up does not make a copy of the one that it serves.
fn label_copies(lanes: &mut [Lane]) {
    let mut by_partition = FxHashMap::<_, Vec<&mut Lane>>::default();
    for lane in lanes.iter_mut().filter(|lane| lane.partition.is_some()) {
        by_partition.entry(lane.partition.clone()).or_default().push(lane);
    }
    for copies in by_partition.into_values().filter(|copies| copies.len() > 1) {
        let served = copies.iter().filter(|lane| !lane.is_given_up).count();
        let mut seen = FxHashMap::default();
        for lane in copies.into_iter().filter(|lane| lane.is_given_up || served > 1) {
            lane.name = match *seen.entry(lane.folder.clone()).and_modify(|nth| *nth += 1).or_insert(1) {
                1 => lane.folder.clone(),
                nth => format!("{} ({nth})", lane.folder),
            };
            lane.is_copy = true;
        }
    }
}

impl Lane {
    /// The lane of a paste.
    pub fn of_one_source(bytes: u64) -> Self {
        Self { sources: vec![0], bytes, ..Self::default() }
    }

    fn of_folder(path: &str) -> Self {
        Self {
            partition: log::partition_of(path).map(|(topic, number)| (topic.to_owned(), number)),
            is_given_up: log::is_given_up(path),
            folder: folder_of(path).to_owned(),
            ..Self::default()
        }
    }

    /// Its number, if it is a partition of the transaction coordinators' topic that the broker serves.
    pub fn coordinator(&self) -> Option<i32> {
        let (topic, number) = self.partition.as_ref()?;
        (topic == TRANSACTION_STATE_TOPIC && !self.is_given_up).then_some(*number)
    }

    /// Reads the files in its folder that say how the broker serves it.
    pub fn read_side_files(&self, files: &dyn Files, findings: &mut Vec<Finding>) -> SideFiles {
        let mut side = self.checkpoints.clone();
        for file in &self.side_files {
            let Some(digits) = file_name(&file.path).strip_suffix(".txnindex") else {
                if side.log_start.is_none() {
                    side.first_epoch = read(file, files, log::leader_epochs, findings)
                        .and_then(|epochs| epochs.first().copied());
                }
                continue;
            };
            if let Some(aborted) = read(file, files, log::aborted_transactions, findings) {
                side.aborted.extend(aborted);
                side.indexed_segments.extend(digits.parse::<i64>());
            }
        }
        side
    }
}
