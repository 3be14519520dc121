#!/bin/sh
# Written by trimwrit schedule add, which replaces it.
exec >@HOME@/.trimwrit/weekly/job.log 2>&1 </dev/null
export PATH=@HOME@/bin:@HOME@/bin:/usr/bin:/bin
export HOME=@HOME@
export TRIMWRIT_HOME=@HOME@/.trimwrit
export LANG=C.UTF-8
export DISABLE_TELEMETRY=1
export DISABLE_ERROR_REPORTING=1
export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
exec @HOME@/.trimwrit/bin/trimwrit weekly --roots @PROJECT@ --claude @HOME@/bin/claude
