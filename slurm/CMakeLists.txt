# The plugins link this too, so it uses the standard library alone.
weft_library(slurm_syntax FOLDERS syntax)
set_target_properties(weft_slurm_syntax PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

weft_library(slurm FOLDERS commands sizing PUBLIC weft::formats weft::tradeoff weft::os weft::slurm_syntax)
weft_embed(slurm/commands/tool_texts.hpp weft::slurm
  kSrunTool=commands/tools/srun kSrunOptionsTool=commands/tools/srun-options kTaskPrologTool=commands/tools/task-prolog
  kWithJobIdTool=commands/tools/with-job-id kWithoutJobTool=commands/tools/without-job)
