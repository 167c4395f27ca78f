// `make bench`. With arguments it runs only those parts: `node bench/run.js peers`.

import { cpus } from "node:os";
import { benchDumpLog, benchKafkaJs } from "./log-peers.js";
import { benchLargeFiles, benchLogs, benchPartitions } from "./logs.js";
import { benchPeers } from "./peers.js";

/** @type {Record<string, () => Promise<void>>} */
const PARTS = {
  peers: benchPeers,
  logs: benchLogs,
  "large-files": benchLargeFiles,
  partitions: benchPartitions,
  kafkajs: benchKafkaJs,
  "dump-log": benchDumpLog,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no benchmark "${unknown}". They are: ${Object.keys(PARTS).join(", ")}.`);

console.log(`${cpus().length} cores of ${cpus()[0].model}`);
for (const name of names) await PARTS[name]();
