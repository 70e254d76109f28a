#include "cli/findings.h"

#include "base/json_write.h"
#include "base/text.h"
#include "cli/report.h"

enum { MOST_KINDS = 32 };

typedef struct Tally {
    const char *kinds[MOST_KINDS];
    size_t counts[MOST_KINDS];
    size_t kind_count;
} Tally;

// Gives how many of its kind there have been.
static size_t tally_add(Tally *tally, const char *kind) {
    size_t at = 0;
    while (at < min_size(tally->kind_count, MOST_KINDS - 1) && !text_equal(tally->kinds[at], kind)) {
        at++;
    }
    tally->kinds[at] = kind;
    tally->kind_count = max_size(tally->kind_count, at + 1);
    return ++tally->counts[at];
}

static bool is_allowed(const inlay_finding *finding, const char *const *kinds) {
    while (kinds && *kinds && !text_equal(*kinds, finding->kind)) {
        kinds++;
    }
    return kinds && *kinds;
}

// The first from `*index` on that counts, or NULL. It leaves `*index` there.
static const inlay_finding *find_from(const inlay_findings *findings, Verdict verdict, size_t *index) {
    const inlay_finding *finding = NULL;
    while ((finding = inlay_findings_item(findings, *index)) && is_allowed(finding, verdict.allowed)) {
        ++*index;
    }
    return finding;
}

static bool is_clear(const inlay_findings *findings, Verdict verdict) {
    return !find_from(findings, verdict, &(size_t){0});
}

static void write_text(Buffer *out, const inlay_findings *findings, Verdict verdict, bool quiet) {
    Tally tally = {0};
    size_t unlisted = 0;
    const inlay_finding *finding = NULL;
    for (size_t i = 0; (finding = find_from(findings, verdict, &i)); i++) {
        if (tally_add(&tally, finding->kind) > verdict.most_of_a_kind) {
            unlisted++;
            continue;
        }
        buffer_printf(out, "%s: ", finding->kind);
        log_write_message(out, &(inlay_message){.text = finding->text, .file = finding->file});
        buffer_char(out, '\n');
    }
    if (unlisted) {
        buffer_printf(out, "and %zu more, which --json lists\n", unlisted);
    }
    for (size_t i = 0; i < tally.kind_count && !quiet; i++) {
        buffer_printf(out, "%s%zu %s", i ? ", " : "Found: ", tally.counts[i], tally.kinds[i]);
    }
    if (!quiet) {
        buffer_printf(out, tally.kind_count ? ".%s%s\n" : "%s%s\n",
                      tally.kind_count && *verdict.remedy ? " " : "",
                      tally.kind_count ? verdict.remedy : verdict.all_clear);
    }
}

static void write_json(Buffer *out, const inlay_findings *findings, Verdict verdict, const inlay_log *log) {
    Tally tally = {0};
    json_bool(out, "{\"data\":{\"ok\":", is_clear(findings, verdict));
    buffer_text(out, ",\"findings\":[");
    const inlay_finding *finding = NULL;
    for (size_t i = 0; (finding = find_from(findings, verdict, &i)); i++) {
        json_text(out, tally.kind_count ? ",{\"kind\":" : "{\"kind\":", finding->kind);
        tally_add(&tally, finding->kind);
        json_text(out, ",\"message\":", finding->text);
        const char *parts[][2] = {{",\"file\":", finding->file},
                                  {",\"sprite\":", finding->sprite},
                                  {",\"animation\":", finding->animation}};
        for (size_t j = 0; j < COUNT_OF(parts); j++) {
            if (parts[j][1]) {
                json_text(out, parts[j][0], parts[j][1]);
            }
        }
        buffer_char(out, '}');
    }
    buffer_text(out, "],\"counts\":{");
    for (size_t i = 0; i < tally.kind_count; i++) {
        json_text(out, i ? "," : "", tally.kinds[i]);
        json_int(out, ":", (int64_t)tally.counts[i]);
    }
    buffer_text(out, "},\"messages\":");
    log_write_json(out, log);
    buffer_text(out, "}}\n");
}

inlay_status findings_report(Invocation *invocation, const inlay_findings *findings, Verdict verdict) {
    Buffer result = {0};
    if (invocation->json) {
        write_json(&result, findings, verdict, invocation->log);
    } else {
        write_text(&result, findings, verdict, invocation->quiet);
    }
    inlay_status status = report_result(invocation, &result);
    invocation->json = false; // the one object has been printed
    return status || is_clear(findings, verdict) ? status : INLAY_CHECK_FAILED;
}

inlay_status findings_of_job(Invocation *invocation, Review review, Verdict verdict) {
    Arguments arguments;
    Job job = {0};
    inlay_findings *findings = inlay_findings_create();
    inlay_status status = arguments_read(invocation, SIZE_MAX, &arguments);
    status = status || findings ? status : log_no_memory(invocation->log);
    status = status ? status : job_open(&arguments, &job, invocation->log);
    if (status == INLAY_OK) {
        invocation->json = job_wants(&job, "json");
        invocation->quiet = job_wants(&job, "quiet");
        status = review(&job, findings, invocation->log);
    }
    status = status ? status : findings_report(invocation, findings, verdict);
    inlay_findings_destroy(findings);
    job_free(&job);
    arguments_free(&arguments);
    return status;
}
