# weft_site_test(SUITE[,SUITE...] [flags for test-cluster up...])
#
# Starts one test cluster, and runs these suites of site_tests on it in order.
function(weft_site_test suites)
  weft_cluster_test(${suites} IN_PARALLEL ${ARGN})
endfunction()

weft_site_test(Strictness --gpus 0,2,0 --cache 2)
weft_site_test(Network)
weft_site_test(Checkpointing)
weft_site_test(Ipv6 --ipv6)
weft_site_test(Caching,Doctor --cache 30 --gpus 0,2,0)
weft_site_test(Waiting,TaskJobs,SiteFile --cores 2,2,2)

# The README's workflow meets most settings of sites.txt here, several at a time to save starting clusters.
add_test(NAME Slurm.EverySite
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/every-site ${PROJECT_BINARY_DIR} readme
                 short-jobs+one-node+little-memory+needs-account+needs-time+ipv6+exact+inherited-memory+formats
                 cloud+mem-per-cpu+no-exclusive+no-mem-0+routes+inherited-cpus+mpi-type
                 two-cpus+one-job+jobs+spare-memory+threads+gpus+long-cache
                 hidden-nodes+few-submissions+spare-core+amd-gpus+host-names
                 preempts)
set_tests_properties(Slurm.EverySite PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS slurm COST 1000)
weft_site_test(Steps,Gpus,Accounts --cores 2,3,2 --gpus 0,4,2)
weft_site_test(Elastic --cores 2,2,2 --gpus 0,0,2)
weft_site_test(ElasticLimits --cores 2,2,2 --gpus 0,0,2)
weft_site_test(JobMemory --cores 2,2,2)
weft_site_test(Requests --cores 2,2,2 --gpus 0,2,0)
weft_site_test(Counted,QueuedScript --cores 2,2,2 --gpus 0,2,1)
weft_site_test(LargeSite --cores 2,2,2 --paper 2000 --paper-as cloud)
weft_site_test(DrawnLimits --paper 1 --paper-as cloud)
weft_site_test(Pipelines --cores 4,4,4)
weft_site_test(WorkflowTools --cores 2,2,2)
weft_site_test(Toil --cores 2,2,2)
weft_site_test(PipelineLimits --cores 2,2,2)
