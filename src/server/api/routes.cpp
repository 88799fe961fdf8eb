#include "server/api/routes.h"

#include <array>

#include "server/api/handlers.h"

namespace trawl::server {
namespace {

using enum Route::Way;

constexpr std::optional<Level> kAnyone;
constexpr Level kViewers = Level::kViewer;
constexpr Level kOperators = Level::kOperator;
constexpr Level kAdmins = Level::kAdmin;

constexpr auto kRoutes = std::to_array<Route>({
    {"POST", "/api/nqe", kViewers, kQuick, run_query},
    {"POST", "/api/nqe/profile", kViewers, kWorker, profile_query},
    {"POST", "/api/nqe/explain", kViewers, kWorker, explain_query},
    {"POST", "/api/nqe-diffs/{before}/{after}", kViewers, kWorker, diff_query},
    {"POST", "/api/sql", kViewers, kQuick, run_logical_sql},
    {"GET", "/api/sql/subject-areas", kViewers, kWorker, list_subject_areas},

    {"POST", "/api/networks/{networkId}/nqe-executions", kViewers, kWorker, start_execution},
    {"GET", "/api/networks/{networkId}/nqe-executions/{key}", kViewers, kQuick, get_execution},
    {"GET", "/api/networks/{networkId}/nqe-executions/{key}/result", kViewers, kWorker,
     get_execution_result},
    {"GET", "/api/jobs", kViewers, kWorker, list_jobs},
    {"GET", "/api/jobs/{key}", kViewers, kQuick, get_job},
    {"DELETE", "/api/jobs/{key}", kViewers, kQuick, abort_job},

    {"POST", "/api/scan", kViewers, kWorker, scan},
    {"POST", "/api/networks/{networkId}/updates", kOperators, kWorker, start_update},
    {"GET", "/api/networks/{networkId}/updates", kOperators, kWorker, list_updates},
    {"GET", "/api/networks/{networkId}/updates/{id}", kOperators, kWorker, get_update},
    {"DELETE", "/api/networks/{networkId}/updates/{id}", kOperators, kWorker, abort_update},
    {"GET", "/api/networks/{networkId}/tables", kViewers, kWorker, list_tables},
    {"PUT", "/api/networks/{networkId}/tables/{table}", kOperators, kWorker, create_table},
    {"DELETE", "/api/networks/{networkId}/tables/{table}", kOperators, kWorker, drop_table},
    {"POST", "/api/networks/{networkId}/tables/{table}/rows", kOperators, kWorker, put_rows},

    {"GET", "/api/networks", kViewers, kQuick, list_networks},
    {"GET", "/api/networks/{networkId}/snapshots", kViewers, kWorker, list_snapshots},
    {"POST", "/api/networks/{networkId}/snapshots", kOperators, kUpload, upload_snapshot},
    {"GET", "/api/networks/{networkId}/snapshots/latestProcessed", kViewers, kQuick,
     get_latest_snapshot},
    {"GET", "/api/networks/{networkId}/data-files", kViewers, kQuick, list_data_files},
    {"GET", "/api/snapshots/{snapshotId}/metrics", kViewers, kWorker, get_snapshot_metrics},

    {"GET", "/api/nqe/queries", kViewers, kWorker, list_queries},
    {"GET", "/api/nqe/queries/{queryId}/history", kViewers, kWorker, get_query_history},
    {"GET", "/api/nqe/repos/{repo}/commits/{commit}", kViewers, kQuick, get_commit},
    {"GET", "/api/nqe/repos/{repo}/commits/{commit}/queries", kViewers, kWorker,
     list_committed_queries},
    {"POST", "/api/nqe/repos/org/commits", kOperators, kWorker, commit_changes},
    {"GET", "/api/users/current/nqe/changes", kOperators, kWorker, list_changes},
    {"POST", "/api/users/current/nqe/changes", kOperators, kWorker, stage_change},
    {"DELETE", "/api/users/current/nqe/changes", kOperators, kWorker, discard_change},

    {"GET", "/api/users", kAdmins, kWorker, list_users},
    {"POST", "/api/users", kAdmins, kWorker, add_user},
    {"GET", "/api/users/current", kViewers, kQuick, get_current_user},
    {"GET", "/api/users/{user}", kViewers, kQuick, get_user},
    {"PATCH", "/api/users/{user}", kViewers, kWorker, change_user},
    {"DELETE", "/api/users/{user}", kAdmins, kWorker, remove_user},
    {"GET", "/api/users/{user}/tokens", kViewers, kWorker, list_tokens},
    {"POST", "/api/users/{user}/tokens", kViewers, kWorker, add_token},
    {"DELETE", "/api/users/{user}/tokens/{accessKey}", kViewers, kWorker, revoke_token},
    {"GET", "/api/roles", kAdmins, kWorker, list_roles},
    {"PUT", "/api/roles/{role}", kAdmins, kWorker, put_role},
    {"DELETE", "/api/roles/{role}", kAdmins, kWorker, remove_role},

    {"GET", "/healthz", kAnyone, kQuick, get_health},
    {"GET", "/metrics", kViewers, kQuick, get_metrics},
    {"GET", "/api/version", kViewers, kQuick, get_version},
    {"GET", "/api/openapi.json", kViewers, kQuick, get_openapi},
});

}  // namespace

std::span<const Route> routes() { return kRoutes; }

}  // namespace trawl::server
