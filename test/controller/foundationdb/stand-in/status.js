// `status json` for the model, with the fields that the recordings of a real cluster have.
import {
  coordinatorsOf,
  copiesOf,
  endpointOf,
  hasQuorum,
  isCoordinator,
  isExcluded,
  isReachable,
  ZONES,
} from './database.js';

function processOf(db, server) {
  const address = endpointOf(server) + (server.isTls ? ':tls' : '');
  const roles = [
    isCoordinator(db, server) && 'coordinator',
    server.hasData && 'storage',
    server.hasLog && 'log',
  ];
  return {
    address,
    class_type: server.class,
    command_line: `fdbserver --class=${server.class} --public_address=${address}`,
    excluded: db.configuration ? isExcluded(db, server) : undefined,
    under_maintenance: server.zone === db.maintenanceZone || undefined,
    locality: {
      instance_id: server.id,
      zoneid: server.zone,
      dns_name: server.dns,
      dcid: server.dc,
      data_hall: server.hall,
    },
    messages: [],
    roles: db.configuration ? roles.filter(Boolean).map((role) => ({ role })) : [],
    version: server.version,
  };
}

function runningOf(db) {
  const [needed, copies] = [ZONES[db.configuration.redundancy_mode], copiesOf(db)];
  const state = {
    healthy: copies === needed,
    min_replicas_remaining: copies,
    name: copies === needed ? 'healthy' : 'healing',
  };
  const logs = db.servers.filter(({ hasLog }) => hasLog);
  const isWhole = logs.every(({ isUp }) => isUp);
  return {
    configuration: {
      ...db.configuration,
      excluded_servers: db.excluded.map((target) => ({
        [target.startsWith('locality_') ? 'locality' : 'address']: target,
      })),
    },
    data: { state, moving_data: { highest_priority: 0 }, team_trackers: [{ primary: true, state }] },
    fault_tolerance: { max_zone_failures_without_losing_availability: Math.max(copies - 1, 0) },
    full_replication: true,
    layers: { _valid: true },
    logs: [
      {
        log_replication_factor: needed,
        log_fault_tolerance: needed - (isWhole ? 1 : 2),
        log_interfaces: logs.map((server) => ({ address: endpointOf(server), healthy: server.isUp })),
      },
    ],
    maintenance_zone: db.maintenanceZone,
    messages: (db.messages ?? []).map((name) => ({ name })),
    qos: {
      worst_data_lag_storage_server: { seconds: 0 },
      worst_durability_lag_storage_server: { seconds: 5 },
      worst_queue_bytes_log_server: 1000,
      worst_queue_bytes_storage_server: 1000,
    },
    recovery_state: {
      name: 'fully_recovered',
      active_generations: 1,
      seconds_since_last_recovered: db.sinceRecovery,
    },
  };
}

const NEVER_CREATED = {
  layers: { _error: 'configurationMissing', _valid: false },
  messages: [{ name: 'unreadable_configuration' }, { name: 'status_incomplete' }],
  recovery_state: {
    name: 'configuration_never_created',
    active_generations: 1,
    seconds_since_last_recovered: -1,
  },
};

/** As seen through `connectionString`. */
export function statusOf(db, connectionString) {
  const isConnected = connectionString === db.connectionString && hasQuorum(db);
  const isAvailable = isConnected && !!db.configuration;
  const running = isAvailable ? runningOf(db) : NEVER_CREATED;
  const client = {
    coordinators: {
      coordinators: coordinatorsOf(connectionString).map((address) => ({
        address,
        reachable: isReachable(db, address),
      })),
      quorum_reachable: isConnected,
    },
    database_status: { available: isAvailable, healthy: isAvailable && running.data.state.healthy },
    messages: isConnected ? [] : [{ name: 'quorum_not_reachable' }],
  };
  if (!isConnected) return { client, cluster: { layers: { _valid: false } } };
  const processes = {};
  for (const server of db.servers)
    if (server.isUp) processes[`${server.id}@${server.ip}`] = processOf(db, server);
  return { client, cluster: { ...running, connection_string: connectionString, processes } };
}
