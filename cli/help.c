// widen help: the tables, as help text, a man page and bash completion.
#include "cli/options.h"

enum { OPTION_COLUMNS = 22 }; // for a name and its placeholder

static const char tagline[] = "integer promotion that is checked in Z3, and the same harness for LLVM";
static const char *const exit_statuses[] = {
    "0  everything is proved, or the work is done", "1  something is refuted or failed, or a campaign has a finding",
    "2  bad usage, an unreadable input, or nothing to check", "3  something is bounded, unknown or unsupported"};

static bool takes(const OptionInfo *option, CommandId command) { return option->commands >> command & 1; }

static void add_help(Buffer *out, const OptionInfo *option) {
  char *values = option->values ? option->values() : NULL;
  buffer_printf(out, "%s%s", values ? values : "", option->help);
  free(values);
}

void print_usage(Buffer *out, CommandId command) {
  if (command == COMMAND_COUNT) {
    buffer_printf(out, "widen: %s\n\nusage: widen COMMAND [OPTION...]\n\n", tagline);
    for (const CommandInfo *info = command_table; info < command_table + COMMAND_COUNT; info++)
      buffer_printf(out, "  %-12s %s\n", info->name, info->summary);
    buffer_add(out, "\n'widen COMMAND --help' lists a command's options.\n\nexit status:\n");
    for (size_t i = 0; i < COUNT_OF(exit_statuses); i++)
      buffer_printf(out, "  %s\n", exit_statuses[i]);
    return;
  }
  const CommandInfo *info = &command_table[command];
  buffer_printf(out, "usage: widen %s [OPTION...] %s\n\nwiden %s: %s.\n%s\n\n", info->name, info->operands, info->name,
                info->summary, info->details);
  for (const OptionInfo *option = option_table; option < option_table + option_count; option++)
    if (takes(option, command)) {
      buffer_printf(out, "  %s %-*s ", option->name, (int)(OPTION_COLUMNS - strlen(option->name)),
                    option->placeholder ? option->placeholder : "");
      add_help(out, option);
      buffer_add_char(out, '\n');
    }
}

static void add_roff(Buffer *out, const char *text) {
  for (; *text; text++) {
    if (*text == '-')
      buffer_add_char(out, '\\');
    buffer_add_char(out, *text);
  }
  buffer_add_char(out, '\n');
}

static void print_man_page(Buffer *out) {
  buffer_printf(out,
                ".TH WIDEN 1 \"\" \"widen %s\"\n.SH NAME\nwiden \\- %s\n.SH SYNOPSIS\n.B widen\n.I command\n.RI [ "
                "option ...]\n.SH COMMANDS\n",
                WIDEN_VERSION, tagline);
  for (const CommandInfo *info = command_table; info < command_table + COMMAND_COUNT; info++) {
    buffer_printf(out, ".TP\n\\fB%s\\fR ", info->name);
    add_roff(out, info->operands);
    char *text = format_string("%c%s. %s", *info->summary - 'a' + 'A', info->summary + 1, info->details);
    add_roff(out, text);
    free(text);
  }
  buffer_add(out, ".SH OPTIONS\n");
  for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
    Buffer text = {0};
    buffer_printf(&text, ".TP\n\\fB%s\\fR %s\n", option->name, option->placeholder ? option->placeholder : "");
    add_help(&text, option);
    for (CommandId command = 0; !takes(option, COMMAND_HELP) && command < COMMAND_COUNT; command++)
      if (takes(option, command))
        buffer_printf(&text, "%s%s%s", option->commands & ((1U << command) - 1) ? ", " : " [",
                      command_table[command].name, option->commands >> (command + 1) ? "" : "]");
    add_roff(out, text.items);
    vec_free(&text);
  }
  buffer_add(out, ".SH EXIT STATUS\n");
  for (size_t i = 0; i < COUNT_OF(exit_statuses); i++)
    buffer_printf(out, ".TP\n%c\n%s\n", *exit_statuses[i], exit_statuses[i] + 3);
  buffer_add(out, ".SH SEE ALSO\nThe manual, in share/doc/widen.\n");
}

static void print_completion(Buffer *out) {
  buffer_add(out, "_widen() {\n  local words current=${COMP_WORDS[COMP_CWORD]}\n  case "
                  "$COMP_CWORD:${COMP_WORDS[COMP_CWORD - 1]} in\n    1:*) words='--help --version");
  for (CommandId command = 0; command < COMMAND_COUNT; command++)
    buffer_printf(out, " %s", command_table[command].name);
  buffer_add(out, "' ;;\n    *:--fuzzer) words='libfuzzer afl builtin' ;;\n    *:--pass) words='codegenprepare "
                  "typepromotion' ;;\n    *:--target) words='");
  for (unsigned i = 0; i < target_count; i++)
    if (!targets[i].is_synthetic)
      buffer_printf(out, " %s", targets[i].name);
  buffer_add(out, "' ;;\n    *:--plant) words='");
  for (Plant plant = 1; plant < PLANT_COUNT; plant++)
    buffer_printf(out, " %s", plant_name(plant));
  buffer_add(out, "' ;;\n    *)\n      [[ $current == -* ]] || return 0\n      case ${COMP_WORDS[1]} in\n");
  for (CommandId command = 0; command < COMMAND_COUNT; command++) {
    buffer_printf(out, "        %s) words='", command_table[command].name);
    for (const OptionInfo *option = option_table; option < option_table + option_count; option++)
      if (takes(option, command))
        buffer_printf(out, " %s", option->name);
    buffer_add(out, "' ;;\n");
  }
  buffer_add(out, "      esac ;;\n  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- "
                  "\"$current\")\n}\ncomplete -o default -F _widen widen\n");
}

ExitStatus command_help(Options *options) {
  const char *topic = options->operands.count ? options->operands.items[0] : "";
  Buffer out = {0};
  CommandId command = 0;
  while (command < COMMAND_COUNT && strcmp(command_table[command].name, topic) != 0)
    command++;
  if (strcmp(topic, "man") == 0)
    print_man_page(&out);
  else if (strcmp(topic, "bash") == 0)
    print_completion(&out);
  else if (command < COMMAND_COUNT || !*topic)
    print_usage(&out, command);
  else
    return complain_of("no help on '%s'; try 'widen --help'", topic);
  emit(&out);
  return EXIT_PROVED;
}
