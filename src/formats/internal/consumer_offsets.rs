//! The records of `__consumer_offsets`, after the message definitions in Kafka's `group-coordinator` module.

use super::layout::LayoutType::{
    Array, Bytes, Embedded, Int16, Int32, Int64, Millis, Protocol, State, Struct, Text, UInt16, Uuid,
};
use super::layout::{
    GROUP, INT32S, LayoutField, LayoutType, PARTITION, RecordType, TEXTS, TOPIC, Versions, field,
};

/// Every record type through Kafka 4.4. Type 18 was never released.
pub(super) const RECORD_TYPES: &[RecordType] = &[
    classic(1, "OffsetCommit", &[GROUP, TOPIC, PARTITION], &[OFFSET_COMMIT]),
    classic(0, "LegacyOffsetCommit", &[GROUP, TOPIC, PARTITION], &[OFFSET_COMMIT]),
    classic(2, "GroupMetadata", &[GROUP], &[GROUP_METADATA]),
    modern(3, "ConsumerGroupMetadata", &[GROUP], &[&[EPOCH, METADATA_HASH.tagged(0)]]),
    modern(4, "ConsumerGroupPartitionMetadata", &[GROUP], &[PARTITION_METADATA]),
    modern(5, "ConsumerGroupMemberMetadata", MEMBER, &[CONSUMER_MEMBER]),
    modern(6, "ConsumerGroupTargetAssignmentMetadata", &[GROUP], &[TARGET_METADATA]),
    modern(7, "ConsumerGroupTargetAssignmentMember", MEMBER, &[TARGET_PARTITIONS]),
    modern(8, "ConsumerGroupCurrentMemberAssignment", MEMBER, &[CONSUMER_ASSIGNMENT]),
    modern(9, "ShareGroupPartitionMetadata", &[GROUP], &[PARTITION_METADATA, &[INITIALIZED, DELETING]]),
    modern(10, "ShareGroupMemberMetadata", MEMBER, &[&[RACK_ID, CLIENT_ID, CLIENT_HOST, SUBSCRIBED_TOPICS]]),
    modern(11, "ShareGroupMetadata", &[GROUP], &[&[EPOCH, METADATA_HASH], &[EPOCH]]),
    modern(12, "ShareGroupTargetAssignmentMetadata", &[GROUP], &[TARGET_METADATA]),
    modern(13, "ShareGroupTargetAssignmentMember", MEMBER, &[TARGET_PARTITIONS]),
    modern(14, "ShareGroupCurrentMemberAssignment", MEMBER, &[SHARE_ASSIGNMENT]),
    modern(15, "ShareGroupStatePartitionMetadata", &[GROUP], SHARE_STATE_LAYOUTS),
    modern(16, "ConsumerGroupRegularExpression", &[GROUP, field("regular_expression", Text)], &[MATCHES]),
    modern(17, "StreamsGroupMetadata", &[GROUP], &[STREAMS_METADATA]),
    modern(19, "StreamsGroupMemberMetadata", MEMBER, &[STREAMS_MEMBER]),
    modern(20, "StreamsGroupTargetAssignmentMetadata", &[GROUP], &[TARGET_METADATA]),
    modern(21, "StreamsGroupTargetAssignmentMember", MEMBER, &[&[ACTIVE, STANDBY, WARMUP]]),
    modern(22, "StreamsGroupCurrentMemberAssignment", MEMBER, &[STREAMS_ASSIGNMENT]),
    modern(23, "StreamsGroupTopology", &[GROUP], &[&[EPOCH, field("subtopologies", Array(&SUBTOPOLOGY))]]),
];

type Layout = &'static [LayoutField];

const fn classic(id: i16, name: &'static str, key: Layout, layouts: &'static [Layout]) -> RecordType {
    RecordType { name, id: Some(id), key, versions: Some(Versions { latest: 4, flexible_from: 4 }), layouts }
}

const fn modern(id: i16, name: &'static str, key: Layout, layouts: &'static [Layout]) -> RecordType {
    RecordType { name, id: Some(id), key, versions: Some(Versions { latest: 0, flexible_from: 0 }), layouts }
}

// Fields that several records share.

const MEMBER_ID: LayoutField = field("member_id", Text);
const MEMBER: Layout = &[GROUP, MEMBER_ID];
const EPOCH: LayoutField = field("epoch", Int32);
const MEMBER_EPOCH: LayoutField = field("member_epoch", Int32);
const PREVIOUS_EPOCH: LayoutField = field("previous_member_epoch", Int32);
const METADATA_HASH: LayoutField = field("metadata_hash", Int64);
const INSTANCE_ID: LayoutField = field("instance_id", Text).nullable();
const RACK_ID: LayoutField = field("rack_id", Text).nullable();
const CLIENT_ID: LayoutField = field("client_id", Text);
const CLIENT_HOST: LayoutField = field("client_host", Text);
const REBALANCE_TIMEOUT: LayoutField = field("rebalance_timeout_ms", Int32);
const SUBSCRIBED_TOPICS: LayoutField = field("subscribed_topic_names", TEXTS);
const TOPIC_ID: LayoutField = field("topic_id", Uuid);
const TOPIC_NAME: LayoutField = field("topic_name", Text);
const PARTITIONS: LayoutField = field("partitions", INT32S);
const ASSIGNMENT_EPOCHS: LayoutField = field("assignment_epochs", INT32S).nullable().tagged(0);
const TARGET_METADATA: Layout =
    &[field("assignment_epoch", Int32), field("assignment_timestamp", Millis).tagged(0)];

// Offset commits and classic groups.

const OFFSET_COMMIT: Layout = &[
    field("offset", Int64),
    field("leader_epoch", Int32).since(3),
    field("metadata", Text),
    field("commit_timestamp", Millis),
    field("expire_timestamp", Millis).only_in(1),
    TOPIC_ID.tagged(0),
];

const GROUP_METADATA: Layout = &[
    field("protocol_type", Protocol),
    field("generation", Int32),
    field("protocol", Text).nullable(),
    field("leader", Text).nullable(),
    field("current_state_timestamp", Millis).since(2),
    field("members", Array(&CLASSIC_MEMBER)),
];

const CLASSIC_MEMBER: LayoutType = Struct(&[
    MEMBER_ID,
    field("group_instance_id", Text).nullable().since(3),
    CLIENT_ID,
    CLIENT_HOST,
    field("rebalance_timeout", Int32).since(1),
    field("session_timeout", Int32),
    field("subscription", Embedded(SUBSCRIPTION)),
    field("assignment", Embedded(&[field("assigned_partitions", PARTITIONS_BY_NAME), USER_DATA])),
]);

const USER_DATA: LayoutField = field("user_data", Bytes).nullable();
const PARTITIONS_BY_NAME: LayoutType = Array(&Struct(&[TOPIC, PARTITIONS]));

const SUBSCRIPTION: Layout = &[
    field("topics", TEXTS),
    USER_DATA,
    field("owned_partitions", PARTITIONS_BY_NAME).since(1),
    field("generation_id", Int32).since(2),
    RACK_ID.since(3),
];

// The consumer protocol, and share groups.

const PARTITIONS_BY_ID: LayoutType = Array(&Struct(&[TOPIC_ID, PARTITIONS, ASSIGNMENT_EPOCHS]));
const TARGET_PARTITIONS: Layout = &[field("topic_partitions", PARTITIONS_BY_ID)];
const ASSIGNED: LayoutField = field("assigned_partitions", PARTITIONS_BY_ID);
const MEMBER_STATE: LayoutField = field(
    "state",
    State(&[(0, "STABLE"), (1, "UNREVOKED_PARTITIONS"), (2, "UNRELEASED_PARTITIONS"), (127, "UNKNOWN")]),
);

const PARTITION_METADATA: Layout = &[field(
    "topics",
    Array(&Struct(&[
        TOPIC_ID,
        TOPIC_NAME,
        field("num_partitions", Int32),
        field("partition_metadata", Array(&Struct(&[PARTITION, field("racks", TEXTS)]))),
    ])),
)];

const CONSUMER_MEMBER: Layout = &[
    INSTANCE_ID,
    RACK_ID,
    CLIENT_ID,
    CLIENT_HOST,
    SUBSCRIBED_TOPICS,
    field("subscribed_topic_regex", Text).nullable(),
    REBALANCE_TIMEOUT,
    field("server_assignor", Text).nullable(),
    field("classic_member_metadata", CLASSIC_MEMBER_METADATA).nullable().tagged(0),
];

const CLASSIC_MEMBER_METADATA: LayoutType = Struct(&[
    field("session_timeout_ms", Int32),
    field("supported_protocols", Array(&Struct(&[field("name", Text), field("metadata", Bytes)]))),
]);

const CONSUMER_ASSIGNMENT: Layout = &[
    MEMBER_EPOCH,
    PREVIOUS_EPOCH,
    MEMBER_STATE,
    ASSIGNED,
    field("partitions_pending_revocation", PARTITIONS_BY_ID),
];

const MATCHES: Layout = &[field("topics", TEXTS), field("version", Int64), field("timestamp", Millis)];

const SHARE_ASSIGNMENT: Layout = &[MEMBER_EPOCH, PREVIOUS_EPOCH, MEMBER_STATE, ASSIGNED];
const SHARED_PARTITIONS: LayoutType = Array(&Struct(&[TOPIC_ID, TOPIC_NAME, PARTITIONS]));
const INITIALIZED: LayoutField = field("initialized_topics", SHARED_PARTITIONS);
const DELETING: LayoutField = field("deleting_topics", Array(&Struct(&[TOPIC_ID, TOPIC_NAME])));
const SHARE_STATE_LAYOUTS: &[Layout] =
    &[&[field("initializing_topics", SHARED_PARTITIONS), INITIALIZED, DELETING], &[INITIALIZED, DELETING]];

// Streams groups.

const KEY_VALUES: LayoutType = Array(&Struct(&[field("key", Text), field("value", Text)]));
const SUBTOPOLOGY_ID: LayoutField = field("subtopology_id", Text);
const TASKS: LayoutType = Array(&Struct(&[SUBTOPOLOGY_ID, PARTITIONS, ASSIGNMENT_EPOCHS]));
const ACTIVE: LayoutField = field("active_tasks", TASKS);
const STANDBY: LayoutField = field("standby_tasks", TASKS);
const WARMUP: LayoutField = field("warmup_tasks", TASKS);

const STREAMS_METADATA: Layout = &[
    EPOCH,
    METADATA_HASH,
    field("validated_topology_epoch", Int32).tagged(0),
    field("last_assignment_configs", KEY_VALUES).nullable().tagged(1),
    field("stored_description_topology_epoch", Int32).tagged(2),
    field("failed_description_topology_epoch", Int32).tagged(3),
];

const STREAMS_MEMBER: Layout = &[
    INSTANCE_ID,
    RACK_ID,
    CLIENT_ID,
    CLIENT_HOST,
    REBALANCE_TIMEOUT,
    field("topology_epoch", Int32),
    field("process_id", Text),
    field("user_endpoint", Struct(&[field("host", Text), field("port", UInt16)])).nullable(),
    field("client_tags", KEY_VALUES),
];

const STREAMS_ASSIGNMENT: Layout = &[
    MEMBER_EPOCH,
    PREVIOUS_EPOCH,
    field(
        "state",
        State(&[(1, "STABLE"), (2, "UNREVOKED_TASKS"), (3, "UNRELEASED_TASKS"), (127, "UNKNOWN")]),
    ),
    ACTIVE,
    STANDBY,
    WARMUP,
    field("active_tasks_pending_revocation", TASKS),
    field("standby_tasks_pending_revocation", TASKS),
    field("warmup_tasks_pending_revocation", TASKS),
];

const INTERNAL_TOPICS: LayoutType = Array(&Struct(&[
    field("name", Text),
    field("partitions", Int32),
    field("replication_factor", Int16),
    field("topic_configs", KEY_VALUES),
]));

const COPARTITION_GROUP: LayoutType = Struct(&[
    field("source_topics", Array(&Int16)),
    field("source_topic_regex", Array(&Int16)),
    field("repartition_source_topics", Array(&Int16)),
]);

const SUBTOPOLOGY: LayoutType = Struct(&[
    SUBTOPOLOGY_ID,
    field("source_topics", TEXTS),
    field("source_topic_regex", TEXTS),
    field("state_changelog_topics", INTERNAL_TOPICS),
    field("repartition_sink_topics", TEXTS),
    field("repartition_source_topics", INTERNAL_TOPICS),
    field("copartition_groups", Array(&COPARTITION_GROUP)),
]);
