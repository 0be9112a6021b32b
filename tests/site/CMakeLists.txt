# weft_site_test(SUITE[,SUITE...] [flags for test-cluster up...])
#
# Starts one test cluster, and runs these suites of site_tests on it in order.
function(weft_site_test suites)
  weft_cluster_test(${suites} IN_PARALLEL ${ARGN})
endfunction()

weft_site_test(Strictness --gpus 0,2,0 --cache 2)
weft_site_test(Network)
weft_site_test(Ipv6 --ipv6)
weft_site_test(Caching --cache 30)
weft_site_test(Waiting,TaskJobs,SiteFile --cores 2,2,2)
