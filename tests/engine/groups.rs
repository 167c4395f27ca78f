//! The groups view, against what the broker that wrote the records reports about its groups.

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use magicbyte::engine::{Router, Session};
use magicbyte::protocol::groups::{DescribeGroup, GroupDetail, GroupList, HasGroups, ListGroups, ReadGroups};
use magicbyte::protocol::session::{Input, InputFile, Open};
use serde_json::{Value, json};

const FIXTURES: &str = "tests/fixtures/kafka";

struct Replayed(Router, Session);

impl Replayed {
    fn new(files: Vec<(String, Vec<u8>)>) -> Self {
        let listed = files.iter().zip(0..).map(|((path, bytes), id)| InputFile {
            id,
            path: path.clone(),
            size: bytes.len() as u64,
        });
        let input = Input { files: listed.collect(), ..Input::default() };
        let contents: Vec<_> = files.into_iter().map(|(_, bytes)| bytes).collect();
        let (router, mut session) = (Router::default(), Session::new(Rc::new(contents)));
        router.ask(&mut session, &Open(input)).unwrap();
        assert!(router.ask(&mut session, &HasGroups).unwrap());
        while !router.ask(&mut session, &ReadGroups(0)).unwrap().is_complete() {}
        Self(router, session)
    }

    fn list(&mut self, filter: &str) -> GroupList {
        self.0.ask(&mut self.1, &ListGroups(filter.into())).unwrap()
    }

    fn group(&mut self, id: &str) -> GroupDetail {
        let query = DescribeGroup { id: id.into(), filter: String::new(), plotted: None };
        self.0.ask(&mut self.1, &query).unwrap().unwrap()
    }
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn json_fixture(name: &str) -> Vec<Value> {
    serde_json::from_slice(&fixture(name)).unwrap()
}

fn segments(under: &str) -> Vec<(String, Vec<u8>)> {
    let folders = std::fs::read_dir(format!("{FIXTURES}/internal/logs")).unwrap();
    let paths = folders.map(|folder| format!("{}/{:020}.log", folder.unwrap().file_name().display(), 0));
    paths.map(|path| (format!("{under}/{path}"), fixture(&format!("internal/logs/{path}")))).collect()
}

fn offsets(group: &GroupDetail) -> Value {
    let live = group.partitions.items.iter().filter(|history| !history.is_deleted);
    live.map(|history| (format!("{}-{}", history.name.0, history.name.1), history.latest.unwrap().offset))
        .collect()
}

/// As the admin API lists them: `orders-0`, or for a task `1-0`.
fn members(group: &GroupDetail) -> Vec<Value> {
    let expand = |range: &str| {
        let (first, last) = range.split_once('–').unwrap_or((range, range));
        first.parse::<u32>().unwrap()..=last.parse().unwrap()
    };
    let members = group.members.items.iter().map(|member| {
        let assigned = member.assigned.items.iter().flat_map(|assigned| {
            let name = assigned.name.trim_start_matches("subtopology ");
            assigned.partitions.split(", ").flat_map(expand).map(move |number| format!("{name}-{number}"))
        });
        json!({"memberId": member.id, "clientId": member.client_id, "assigned": assigned.collect::<Vec<_>>()})
    });
    members.collect()
}

fn rewinds(group: &GroupDetail) -> Vec<(i32, i64, i64)> {
    let all = group.partitions.items.iter().flat_map(|history| {
        history.rewinds.items.iter().map(|rewind| (history.name.1, rewind.from, rewind.to.offset))
    });
    all.collect()
}

#[test]
fn offsets_members_and_assignments_are_those_that_the_broker_reports() {
    let mut replayed = Replayed::new(segments("broker"));
    for mut expected in json_fixture("internal/groups.json") {
        let group = replayed.group(expected["group"].as_str().unwrap());
        assert_eq!(offsets(&group), expected["offsets"], "{expected}");
        expected["members"].as_array_mut().unwrap().sort_by_key(|member| member["memberId"].to_string());
        assert_eq!(Value::from(members(&group)), expected["members"]);
        if let Some(protocol) = &group.summary.protocol {
            assert_eq!(*protocol, expected["type"].as_str().unwrap().to_lowercase());
        }
        assert!(!group.summary.is_deleted && group.caveats.is_empty(), "{group:?}");
    }
    assert_eq!(replayed.list("").caveats, ["Ignored: 1 record from aborted transactions."]);
}

#[test]
fn a_reset_is_a_rewind_and_its_group_comes_first() {
    let mut replayed = Replayed::new(segments("broker"));
    let groups = replayed.list("").groups.items;
    assert_eq!((&*groups[0].id, groups[0].rewinds), ("billing", 2));
    assert!(groups[1..].iter().all(|group| group.rewinds == 0));
    assert!(groups.last().is_some_and(|last| last.id == "retired" && last.is_deleted));
    let billing = replayed.group("billing");
    assert_eq!(rewinds(&billing), [(0, 240, 40), (1, 235, 100)]);
    assert_eq!(billing.plotted.unwrap().name, ("orders".into(), 0));
    assert_eq!(replayed.list("REPARTITION").groups.total, 1);
}

#[test]
fn rebalances_name_who_joined_and_who_left() {
    let shipping = Replayed::new(segments("broker")).group("shipping");
    let changes: Vec<_> = shipping
        .rebalances
        .items
        .iter()
        .map(|change| (change.members, change.joined.items.join(","), change.left.items.join(",")))
        .collect();
    let expected = [(1, "", "shipping-2"), (2, "shipping-2", ""), (1, "shipping-1", "")];
    assert_eq!(changes, expected.map(|(members, joined, left)| (members, joined.into(), left.into())));
}

#[test]
fn a_second_replica_changes_nothing() {
    let mut replayed = Replayed::new([segments("one"), segments("two")].concat());
    assert_eq!(replayed.group("billing").summary.rewinds, 2);
    assert!(replayed.list("").caveats[0].contains("repeating offsets"));
}

#[test]
fn a_segment_without_its_folder_is_recognised() {
    let (_, bytes) = segments("").into_iter().find(|(path, _)| path.contains("offsets-9/")).unwrap();
    let billing = Replayed::new(vec![("copy.log".into(), bytes)]).group("billing");
    assert_eq!(billing.facts.last().unwrap().1, "9 of the default 50");
}

fn dump(records: impl IntoIterator<Item = Value>) -> Replayed {
    let fields = ["topic", "key", "value", "partition", "offset"];
    let kept = records
        .into_iter()
        .map(|record| fields.iter().map(|&name| (name, record[name].clone())).collect::<Value>());
    Replayed::new(vec![("records.json".into(), kept.collect::<Value>().to_string().into_bytes())])
}

#[test]
fn records_apply_in_offset_order_whatever_their_order_in_the_input() {
    let mut records = json_fixture("internal/consumer-offsets.json");
    fastrand::Rng::with_seed(9).shuffle(&mut records);
    let (mut shuffled, mut logged) = (dump(records), Replayed::new(segments("broker")));
    for id in ["billing", "shipping", "retired", "packers"] {
        let (ours, expected) = (shuffled.group(id), logged.group(id));
        assert_eq!(
            (offsets(&ours), members(&ours), rewinds(&ours)),
            (offsets(&expected), members(&expected), rewinds(&expected))
        );
    }
}

#[test]
fn a_compacted_log_keeps_the_latest_offsets_and_says_that_it_has_gaps() {
    let all = json_fixture("internal/consumer-offsets.json");
    let is_latest =
        |&(at, record): &(usize, &Value)| all[at + 1..].iter().all(|later| later["key"] != record["key"]);
    let billing =
        dump(all.iter().enumerate().filter(is_latest).map(|(_, record)| record.clone())).group("billing");
    assert_eq!(offsets(&billing), offsets(&Replayed::new(segments("broker")).group("billing")));
    assert!(billing.caveats[0].contains("Compaction"), "{:?}", billing.caveats);
}

#[test]
fn a_topic_id_is_named_by_a_lone_subscription_and_otherwise_left_as_it_is() {
    let all = json_fixture("internal/consumer-offsets.json");
    let mut replayed =
        dump(all.into_iter().filter(|record| (3..=8).contains(&record["kafka"]["type"].as_u64().unwrap())));
    assert_eq!(replayed.group("shipping").members.items[0].assigned.items[0].name, "orders");
    assert!(replayed.group("audit").members.items[0].assigned.items[0].name.starts_with("topic id "));
}

#[test]
fn the_console_consumers_json_gives_the_same_offsets_and_rewinds() {
    let mut printed = Replayed::new(vec![("printed.txt".into(), fixture("tools/offsets-formatter.txt"))]);
    let mut logged = Replayed::new(segments("broker"));
    for id in ["billing", "shipping", "retired", "audit", "city-counts"] {
        let (ours, expected) = (printed.group(id), logged.group(id));
        assert_eq!((offsets(&ours), rewinds(&ours)), (offsets(&expected), rewinds(&expected)));
        assert_eq!(ours.summary.is_deleted, expected.summary.is_deleted);
    }
    assert!(printed.list("").caveats[0].contains("read_committed"));
}

#[test]
fn the_console_consumers_older_lines_are_read_too() {
    let text = "[a,b,orders,0]::[OffsetMetadata[70,NO_METADATA],CommitTime 1500000000000,ExpirationTime 1500086400000]\r\n\
        [a,b,orders,0]::OffsetAndMetadata(offset=5, leaderEpoch=Optional[3], metadata=x, y, commitTimestamp=1600000000000, \
        expireTimestamp=None)\r\n\
        [a,b,orders,1]::OffsetAndMetadata(offset=9, leaderEpoch=Optional.empty, metadata=, commitTimestamp=1600000000000, \
        expireTimestamp=Some(1600086400000))\r\n\
        [a,b,orders,1]::NULL\r\n\
        Processed a total of 4 messages\r\n";
    let group = Replayed::new(vec![("printed.txt".into(), text.into())]).group("a,b");
    assert_eq!((offsets(&group), rewinds(&group)), (json!({"orders-0": 5}), vec![(0, 70, 5)]));
    assert_eq!(group.period, (1_500_000_000_000, 1_600_000_000_000));
}

#[test]
fn replies_stay_small_however_many_commits_there_are() {
    let mut random = fastrand::Rng::with_seed(2);
    let commit = |offset: i64| {
        let partition = if offset % 2 == 0 { 0 } else { random.u32(..300) };
        let key = [&b"\0\x01\0\x01g\0\x01t"[..], &partition.to_be_bytes()].concat();
        let value =
            [&[0, 0][..], &random.i64(0..1000).to_be_bytes(), &[0, 0], &(offset * 1000).to_be_bytes()]
                .concat();
        let [key, value] = [key, value].map(|bytes| BASE64_STANDARD.encode(bytes));
        json!({"topic": "__consumer_offsets", "partition": 3, "offset": offset, "key": key, "value": value})
    };
    let group = dump((0..12_000).map(commit)).group("g");
    assert_eq!((group.partitions.total, group.partitions.items.len()), (300, 100));
    assert!(group.partitions.items[0].commits >= 6000 && group.partitions.items[0].curve.len() < 200);
    assert!(postcard::to_allocvec(&group).unwrap().len() < 100_000);
}
