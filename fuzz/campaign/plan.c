// What a campaign sets out to do, and whether it did.
#include "fuzz/campaign/campaign.h"

#include <sys/random.h>

static const double CAMPAIGN_HANG_SECONDS = 1.5;

void campaign_fill_defaults(CampaignOptions *options, bool has_seed) {
  if (!has_seed) {
    uint32_t seed = 0; // short enough to type
    REQUIRE(getrandom(&seed, sizeof seed, 0) == sizeof seed);
    options->seed = seed;
  }
  if (!options->check.budget)
    options->check.budget = CAMPAIGN_BUDGET;
  if (!options->check.iterations)
    options->check.iterations = CAMPAIGN_ITERATIONS;
  if (options->subject.seconds <= 0)
    options->subject.seconds = CAMPAIGN_HANG_SECONDS;
}

bool campaign_take_triple(CampaignOptions *options, Error *error) {
  SubjectOptions *subject = &options->subject;
  const char *named = subject->engine.target ? subject->engine.target->triple : subject->triple;
  VEC_EACH (argument, &subject->arguments) {
    const char *option = *argument + strspn(*argument, "-");
    if (starts_with(option, "march") || starts_with(option, "data-layout") || strcmp(option, "mtriple") == 0)
      return fail(error, "%s would not match the functions that are generated; name a triple with --target", *argument);
    if (!starts_with(option, "mtriple="))
      continue;
    subject->triple = option + strlen("mtriple=");
    const Target *table = target_for_triple(subject->triple);
    if (named && strcmp(named, subject->triple) != 0 && !(table && table == subject->engine.target))
      return fail(error, "--target and %s name different targets", *argument);
  }
  return true;
}

uint64_t campaign_checked(const Campaign *campaign) {
  const Counts *counts = &campaign->counts;
  if (campaign->options.harness.kind > HARNESS_TRANSACTION)
    return counts->executions; // these test the checker, on every input
  return campaign->options.subject.kind->has_transactions ? counts->tally.commits + counts->tally.rollbacks
                                                          : counts->changed;
}

bool campaign_checked_anything(const Campaign *campaign, Error *why_not) {
  const Counts *counts = &campaign->counts;
  const char *why = "the subject changed none of them";
  if (campaign_checked(campaign))
    return true;
  if (!counts->executions)
    return fail(why_not, "nothing was checked: the subject got through no input before the run ended");
  if (counts->failures)
    why = "the subject broke down on them";
  else if (counts->undecided > counts->executions / 2)
    why = "what the subject made of them cannot be checked; 'widen check' on a file in undecided/ says why";
  else if (campaign->options.subject.kind->runs_code)
    why = "none of them could be run";
  return fail(why_not, "nothing was checked in %llu input%s: %s", (unsigned long long)counts->executions,
              plural(counts->executions), why);
}

bool campaign_knows(const Campaign *campaign, const char *id, const json_t *finding) {
  const char *names[] = {json_get_text(finding, "cause"), json_get_text(finding, "former_cause"),
                         json_get_text(finding, "pipeline_cause"), json_get_text(campaign->renamed, id)};
  bool is_known = false;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    is_known |= *names[i] && known_match(&campaign->options.known, names[i]);
  return is_known;
}

// A rollback point commits nothing, so reaching it is enough.
bool campaign_meets_focus(const Campaign *campaign) {
  CoveragePoint focus = campaign->options.harness.focus;
  CoverageCounts coverage = counts_coverage(&campaign->counts);
  return focus == COVER_NONE || coverage.committed[focus] ||
         (!coverage_point_commits(focus) && coverage.reached[focus]);
}
