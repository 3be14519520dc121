name: trimwrit
description: Annotates what is wrong in CLAUDE.md and AGENTS.md, and shows what a change adds to every request

inputs:
  root:
    description: The folder that holds the rule files
    default: .
  base:
    description: The commit or branch to compare with
    default: ${{ github.event.pull_request.base.sha }}
  skip:
    description: Kinds of finding to leave out, as a comma list
    default: ""
  anthropic-api-key:
    description: With a key, and claude on the PATH, it also runs trim --against the base. Never for a fork
    default: ""
  max-usd:
    description: The cap on spending with that key
    default: "5"

runs:
  using: composite
  steps:
    - name: Look for trimwrit
      id: path
      shell: bash
      run: if command -v trimwrit; then echo found=true >>"$GITHUB_OUTPUT"; fi
    - if: steps.path.outputs.found != 'true'
      uses: denoland/setup-deno@v2
      with:
        deno-version: 2.9.6
    - name: Build trimwrit
      if: steps.path.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        deno install --frozen
        deno task build
        deno eval 'console.log(Deno.realPathSync("dist"))' >>"$GITHUB_PATH"
    - name: Check the rule files
      shell: bash
      env:
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_MAX_USD: ${{ inputs.max-usd }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"
