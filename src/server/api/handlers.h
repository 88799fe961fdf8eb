#pragma once

/// What routes.cpp leads to, by file. docs/http-api.md says what each does.
namespace trawl::server {

class Call;

// query_calls.cpp
void run_query(Call& call);
void profile_query(Call& call);
void explain_query(Call& call);

// sql_call.cpp
void run_logical_sql(Call& call);
void list_subject_areas(Call& call);

// diff_call.cpp
void diff_query(Call& call);

// job_calls.cpp
void start_execution(Call& call);
void get_execution(Call& call);
void get_execution_result(Call& call);
void list_jobs(Call& call);
void get_job(Call& call);
void abort_job(Call& call);

// scan_call.cpp
void scan(Call& call);

// set_calls.cpp
void start_update(Call& call);
void list_updates(Call& call);
void get_update(Call& call);
void abort_update(Call& call);
void list_tables(Call& call);
void create_table(Call& call);
void drop_table(Call& call);
void put_rows(Call& call);

// network_calls.cpp
void list_networks(Call& call);
void list_snapshots(Call& call);
void get_latest_snapshot(Call& call);
void get_snapshot_metrics(Call& call);
void list_data_files(Call& call);
void upload_snapshot(Call& call);

// library_calls.cpp
void list_queries(Call& call);
void list_committed_queries(Call& call);
void get_query_history(Call& call);
void get_commit(Call& call);
void commit_changes(Call& call);
void list_changes(Call& call);
void stage_change(Call& call);
void discard_change(Call& call);

// account_calls.cpp
void list_users(Call& call);
void add_user(Call& call);
void get_current_user(Call& call);
void get_user(Call& call);
void change_user(Call& call);
void remove_user(Call& call);
void list_tokens(Call& call);
void add_token(Call& call);
void revoke_token(Call& call);
void list_roles(Call& call);
void put_role(Call& call);
void remove_role(Call& call);

// monitoring_calls.cpp
void get_health(Call& call);
void get_metrics(Call& call);
void get_version(Call& call);
void get_openapi(Call& call);

}  // namespace trawl::server
