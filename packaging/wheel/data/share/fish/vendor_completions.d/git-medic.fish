# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_git_medic_global_optspecs
    string join \n i/interactive n/dry-run apply no-commit allow-dirty no-verify verify= no-apply blame fix= to= prefer= keep= means= rewrite= merge= report no-report-files level= ecosystem platform= only= skip= fail-on= board= format= json color= no-color now= stat q/quiet v/verbose h/help V/version
end

function __fish_git_medic_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_git_medic_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_git_medic_using_subcommand
    set -l cmd (__fish_git_medic_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c git-medic -n "__fish_git_medic_needs_command" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l fix -d 'Include a rule\'s fixes that need review, or fix one finding' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l to -d 'Give the renumbered record this id' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l prefer -d 'Which side wins where a finished row stands over an unfinished file' -r -f -a "file\t''
index\t''"
complete -c git-medic -n "__fish_git_medic_needs_command" -l keep -d 'Let this file keep its duplicated id, or stay of two copies' -r -F
complete -c git-medic -n "__fish_git_medic_needs_command" -l means -d 'Say which holder of a duplicated id a line means' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l rewrite -d 'Rewrite the listed paths in these files too, or on one PATH:LINE' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l merge -d 'Renumber this branch\'s ids that REV has too' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l level -d 'How deep to examine, from 1 to 4 [default: 2]' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l platform -d 'The agent platform in use, such as cursor, for level 2\'s platform check' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l only -d 'Run only these rules' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_needs_command" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_needs_command" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_needs_command" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_needs_command" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_needs_command" -s i -l interactive -d 'Ask about each fix: take it, skip it, or accept the finding'
complete -c git-medic -n "__fish_git_medic_needs_command" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_needs_command" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_needs_command" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_needs_command" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_needs_command" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_needs_command" -l no-apply -d 'Only propose, even if medic.autoApply is set'
complete -c git-medic -n "__fish_git_medic_needs_command" -l blame -d 'Name the commit that introduced each finding'
complete -c git-medic -n "__fish_git_medic_needs_command" -l report -d 'Write the report and ACTIVE_BACKLOG.md without applying'
complete -c git-medic -n "__fish_git_medic_needs_command" -l no-report-files -d 'Apply without writing the report and ACTIVE_BACKLOG.md'
complete -c git-medic -n "__fish_git_medic_needs_command" -l ecosystem -d 'Short for --level 4'
complete -c git-medic -n "__fish_git_medic_needs_command" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_needs_command" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_needs_command" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_needs_command" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_needs_command" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_needs_command" -s V -l version -d 'Print version'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "status" -d 'Show where the work stands, and what can start next'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "accept" -d 'Record that findings are known, so that they fail nothing'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "check" -d 'Report findings and write nothing'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "diff" -d 'Show what a change does to the board, item by item'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "show" -d 'Show a proposal\'s patches'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "apply" -d 'Commit a proposal exactly as it was shown'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "drop" -d 'Discard a proposal'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "review" -d 'Check a proposal out in a scratch worktree, to amend it'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "propose" -d 'Publish the repair as a branch, a pull request or patch files'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "next-id" -d 'Print an id that is free on every branch and in every worktree'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "log" -d 'List the applied runs'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "undo" -d 'Take back an applied run, keeping later work'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "init" -d 'Propose a new board, or the identity that a board lacks'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "heal" -d 'Propose the files that an older project lacks'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "curate" -d 'Suggest how to group features and specs, or make those moves'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "upgrade" -d 'Propose the structural changes between two releases of gald3r'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "graph" -d 'Print the dependency graph, with its faults marked'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "hook" -d 'Run as a git hook or an agent\'s hook, and report new damage'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "merge-driver" -d 'Run as a git merge driver for boxes, rows and fields'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "install" -d 'Install hooks, the merge driver, man pages and completions'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "harden" -d 'Turn review findings that keep coming back into rules'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "scope" -d 'Hold a worker to the files, checks and handoff of its task'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "grid" -d 'Keep a Grid executor\'s books, and check its claims against git'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "context" -d 'Grade a long agent conversation from its transcript'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "rules" -d 'List the rules'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "explain" -d 'Explain one rule'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "demo" -d 'Examine, repair and undo on a sample repository'
complete -c git-medic -n "__fish_git_medic_needs_command" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l ready -d 'List only what can start, the most urgent first'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -s m -l reason -d 'Why they may stay' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l withdraw -d 'Report these accepted findings again' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l level -d 'How deep to examine, from 1 to 4 [default: 2]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l all -d 'Every finding that there is now, as a baseline'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l prune -d 'Forget the accepted findings that are gone'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l list -d 'Only show the accepted findings, with their reasons'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand accept" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l rev -d 'Examine this commit instead of the worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l since -d 'Keep only the findings that this commit does not have' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l merge -d 'Report what merging this commit into HEAD, or into --rev, would introduce' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l level -d 'How deep to examine, from 1 to 4 [default: 2]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l platform -d 'The agent platform in use, such as cursor, for level 2\'s platform check' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l only -d 'Run only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l staged -l cached -d 'Examine the index instead of the worktree'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l blame -d 'Name the commit that introduced each finding'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l ecosystem -d 'Short for --level 4'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand show" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l only -d 'Apply only these rules\' patches' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l skip -d 'Leave out these rules\' patches' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -s i -l interactive -d 'Ask about each patch'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l no-report-files -d 'Do not write the report and ACTIVE_BACKLOG.md'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand apply" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand drop" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand review" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l branch -d 'The branch [default: medic/ and the current branch\'s name]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l push -d 'Push the branch there, with a lease' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l base -d 'The pull request\'s base [default: the current branch]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l patches -d 'Also write files for git am to this folder' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l verify -d 'Publish only if this shell command passes on the repaired tree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l fix -d 'Include a rule\'s fixes that need review, or fix one finding' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l to -d 'Give the renumbered record this id' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l prefer -d 'Which side wins where a finished row stands over an unfinished file' -r -f -a "file\t''
index\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l keep -d 'Let this file keep its duplicated id, or stay of two copies' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l means -d 'Say which holder of a duplicated id a line means' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l rewrite -d 'Rewrite the listed paths in these files too, or on one PATH:LINE' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l merge -d 'Renumber this branch\'s ids that REV has too' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l level -d 'How deep to examine, from 1 to 4 [default: 2]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l platform -d 'The agent platform in use, such as cursor, for level 2\'s platform check' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l only -d 'Run only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l pr -d 'Open or update a pull request through gh; pushes to origin unless --push says otherwise'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l ecosystem -d 'Short for --level 4'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand propose" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l kind -d 'What the id is for, such as task, bug, feature or phase [default: the board\'s usual kind]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l remote -d 'Respect the reservations on this remote, and with --reserve hold it there too' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l prune -d 'Instead, delete the reservations that are at least this old' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l reserve -d 'Also hold it, so that no other caller in any worktree gets it'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand next-id" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -s p -l patch -d 'Show each run\'s diff'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand log" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand undo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand init" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand heal" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l proposal-json -d 'Make the moves that this proposal lists under `moves`' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l no-report-files -d 'Print the report and the proposal, and write neither'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand curate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l from-dir -d 'The pristine board of the release that this one started from [default: the framework\'s snapshot of the recorded version]' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l to-dir -d 'The pristine board of the new release [default: the framework\'s template]' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand upgrade" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l rev -d 'Draw this commit instead of the worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand graph" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l level -d 'How deep to examine, from 1 to 4 [default: 2]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l platform -d 'The agent platform in use, such as cursor, for level 2\'s platform check' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l only -d 'Run only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l ecosystem -d 'Short for --level 4'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand hook" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand merge-driver" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l hook -d 'Install these hooks in this repository' -r -f -a "pre-commit\t''
pre-merge-commit\t''
pre-push\t''
pre-receive\t''
agent\t'A coding agent\'s: at its start, after a write, and before it stops. The exit status is always 0'"
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l completions -d 'Install completions for these shells' -r -f -a "bash\t''
fish\t''
zsh\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l prefix -d 'Put man pages under DIR/share/man [default: beside this program\'s bin folder]' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l agent-hook -d 'Propose running `git medic hook agent` in these agents [default: those that the repository shows signs of]' -r -f -a "claude\t''
codex\t''
gemini\t''
cursor\t''
copilot\t''
opencode\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l merge-driver -d 'Merge the boxes, rows and fields of this repository\'s boards one by one'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l man -d 'Install the man pages, which `git medic --help` shows'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l context-hook -d 'Propose running `git medic context --hook` in this project\'s Claude Code settings'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l skill -d 'Propose a skill that tells agents when to call git medic'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l uninstall -d 'Remove instead; with no other choice, everything that was installed'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand install" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "list" -d 'List the candidates, each with its recommended form'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "why" -d 'Show a class\'s pull requests, standing and form'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "approve" -d 'Propose a rule or a sketch for a class'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "decline" -d 'Hide a class in this clone until more pull requests have it'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "status" -d 'Print a nudge for a status line, from the last tally'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "audit" -d 'List the promoted rules that are duplicates or match no file'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and not __fish_seen_subcommand_from list why approve decline status audit help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from why" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l form -d 'Use this form in place of the recommended one' -r -f -a "oracle\t'Tighten the tool that reports it'
check\t'Sketch a hook and its script'
skill\t'Scaffold a skill'
rule\t'Write a path-scoped rule'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l text -d 'The wording [default: for a rule, ask the editor]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l path -d 'The rule\'s paths [default: from the findings\' area tags]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from approve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from decline" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from status" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l from -d 'Read the output of `gh pr list --json number,mergedAt,comments` from FILE' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from audit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "list" -d 'List the candidates, each with its recommended form'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "why" -d 'Show a class\'s pull requests, standing and form'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "approve" -d 'Propose a rule or a sketch for a class'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "decline" -d 'Hide a class in this clone until more pull requests have it'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "status" -d 'Print a nudge for a status line, from the last tally'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "audit" -d 'List the promoted rules that are duplicates or match no file'
complete -c git-medic -n "__fish_git_medic_using_subcommand harden; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -f -a "start" -d 'Record a task and the tree as it is, before a worker begins'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -f -a "check" -d 'Report what the worker did outside its contract, and propose putting it back'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -f -a "finish" -d 'Check once more, and close the scope'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and not __fish_seen_subcommand_from start check finish help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from start" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l task -d 'With --since: check a branch against this task, with no start' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l since -d 'With --task: the commit that the branch left' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l timeout -d 'How long each of them may take' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l handoff -d 'Check the worker\'s report against the facts' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l run -d 'Run the task\'s verification commands'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l timeout -d 'How long each of them may take' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l handoff -d 'Check the worker\'s report against the facts' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l run -d 'Run the task\'s verification commands'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from finish" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from help" -f -a "start" -d 'Record a task and the tree as it is, before a worker begins'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from help" -f -a "check" -d 'Report what the worker did outside its contract, and propose putting it back'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from help" -f -a "finish" -d 'Check once more, and close the scope'
complete -c git-medic -n "__fish_git_medic_using_subcommand scope; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l fix -d 'Include this rule\'s fixes that need review' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l verify -d 'Go on only if this shell command passes on the result, in a scratch worktree' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -s n -l dry-run -d 'Show the same output, but write nothing at all'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l apply -d 'Plan and apply in one go'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l no-commit -d 'Change files without committing, even if dirty'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l allow-dirty -d 'Accept uncommitted changes outside the board, and leave them as they are'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l no-verify -d 'Skip the pre-commit and commit-msg hooks'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "verify" -d 'Check that a block\'s files exist, and are substantive, wired and tested'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "note" -d 'Add an entry to the scratchpad'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "heartbeat" -d 'Tell the scratchpad that the executor is alive'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "checkpoint" -d 'Write CHECKPOINT.md, with the threads that git shows to be done'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "commit" -d 'Commit these files as one thread, then clear the checkpoint and advance STATE.md'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "resume" -d 'Verify the finished commits, and print where to go on, with the lessons so far'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and not __fish_seen_subcommand_from verify note heartbeat checkpoint commit resume help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l test -d 'Run this shell command in a scratch worktree of the block\'s last commit' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l timeout -d 'How long it may take' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l agent -d 'The executor\'s name' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l category -r -f -a "discovery\t''
decision\t''
gotcha\t''
pattern\t''
warning\t''
question\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l topic -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l tags -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l relevance -r -f -a "HIGH\t''
MEDIUM\t''
LOW\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from note" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l agent -d 'The executor\'s name' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l status -d 'Such as "Working on thread 2"' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l progress -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l files -d 'The files touched so far' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from heartbeat" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l reason -r -f -a "in_progress\t''
human_verify\t''
decision\t''
failure\t''
human_action\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l block -d '[default: STATE.md\'s, or else the checkpoint\'s]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l name -d 'The current thread\'s name' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -s m -l message -d 'What happened' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l last-action -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l files -d 'The files touched and not yet committed' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from checkpoint" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -s m -l message -d 'The description, and after its first line the body' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l type -r -f -a "feat\t''
fix\t''
test\t''
refactor\t''
perf\t''
docs\t''
chore\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l block -d '[default: STATE.md\'s, or else the checkpoint\'s]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from commit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from resume" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "verify" -d 'Check that a block\'s files exist, and are substantive, wired and tested'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "note" -d 'Add an entry to the scratchpad'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "heartbeat" -d 'Tell the scratchpad that the executor is alive'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "checkpoint" -d 'Write CHECKPOINT.md, with the threads that git shows to be done'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "commit" -d 'Commit these files as one thread, then clear the checkpoint and advance STATE.md'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "resume" -d 'Verify the finished commits, and print where to go on, with the lessons so far'
complete -c git-medic -n "__fish_git_medic_using_subcommand grid; and __fish_seen_subcommand_from help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l window -d 'The context window\'s size [default: the transcript\'s, else 200000, or 1000000 once past that]' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l only -d 'Report only these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l skip -d 'Leave out these rules' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l fail-on -d 'The lightest finding that gives exit status 1 [default: error]' -r -f -a "error\t''
warning\t''
note\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l state -d 'Print the healing state block'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l hook -d 'Run as a Claude Code hook; the exit status is always 0'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand context" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand rules" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l board -d 'A board\'s folder, or a glob for several' -r -F
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l format -d 'The form of the output [default: text]' -r -f -a "text\t''
json\t''
concise\t'One line for each finding'
sarif\t'SARIF 2.1.0, for findings'
github\t'GitHub Actions annotations, for findings'
markdown\t'The full report, for findings'
mermaid\t'For graph, whose default it is'
dot\t'For graph'"
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l color -d 'When to colour [default: color.medic, then color.ui]' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l now -d 'Take this for the present time, such as 2026-01-05T10:00:00Z' -r
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l keep -d 'Keep the repository afterwards, to try things in'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l json -d 'Short for --format json'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l no-color -d 'Short for --color=never'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -l stat -d 'Show the patches without their diffs'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -s q -l quiet -d 'Print only errors and warnings'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -s v -l verbose -d 'Print everything in full'
complete -c git-medic -n "__fish_git_medic_using_subcommand demo" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "status" -d 'Show where the work stands, and what can start next'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "accept" -d 'Record that findings are known, so that they fail nothing'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "check" -d 'Report findings and write nothing'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "diff" -d 'Show what a change does to the board, item by item'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "show" -d 'Show a proposal\'s patches'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "apply" -d 'Commit a proposal exactly as it was shown'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "drop" -d 'Discard a proposal'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "review" -d 'Check a proposal out in a scratch worktree, to amend it'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "propose" -d 'Publish the repair as a branch, a pull request or patch files'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "next-id" -d 'Print an id that is free on every branch and in every worktree'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "log" -d 'List the applied runs'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "undo" -d 'Take back an applied run, keeping later work'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "init" -d 'Propose a new board, or the identity that a board lacks'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "heal" -d 'Propose the files that an older project lacks'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "curate" -d 'Suggest how to group features and specs, or make those moves'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "upgrade" -d 'Propose the structural changes between two releases of gald3r'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "graph" -d 'Print the dependency graph, with its faults marked'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "hook" -d 'Run as a git hook or an agent\'s hook, and report new damage'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "merge-driver" -d 'Run as a git merge driver for boxes, rows and fields'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "install" -d 'Install hooks, the merge driver, man pages and completions'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "harden" -d 'Turn review findings that keep coming back into rules'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "scope" -d 'Hold a worker to the files, checks and handoff of its task'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "grid" -d 'Keep a Grid executor\'s books, and check its claims against git'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "context" -d 'Grade a long agent conversation from its transcript'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "rules" -d 'List the rules'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "explain" -d 'Explain one rule'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "demo" -d 'Examine, repair and undo on a sample repository'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and not __fish_seen_subcommand_from status accept check diff show apply drop review propose next-id log undo init heal curate upgrade graph hook merge-driver install harden scope grid context rules explain demo help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "list" -d 'List the candidates, each with its recommended form'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "why" -d 'Show a class\'s pull requests, standing and form'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "approve" -d 'Propose a rule or a sketch for a class'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "decline" -d 'Hide a class in this clone until more pull requests have it'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "status" -d 'Print a nudge for a status line, from the last tally'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from harden" -f -a "audit" -d 'List the promoted rules that are duplicates or match no file'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from scope" -f -a "start" -d 'Record a task and the tree as it is, before a worker begins'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from scope" -f -a "check" -d 'Report what the worker did outside its contract, and propose putting it back'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from scope" -f -a "finish" -d 'Check once more, and close the scope'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "verify" -d 'Check that a block\'s files exist, and are substantive, wired and tested'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "note" -d 'Add an entry to the scratchpad'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "heartbeat" -d 'Tell the scratchpad that the executor is alive'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "checkpoint" -d 'Write CHECKPOINT.md, with the threads that git shows to be done'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "commit" -d 'Commit these files as one thread, then clear the checkpoint and advance STATE.md'
complete -c git-medic -n "__fish_git_medic_using_subcommand help; and __fish_seen_subcommand_from grid" -f -a "resume" -d 'Verify the finished commits, and print where to go on, with the lessons so far'
