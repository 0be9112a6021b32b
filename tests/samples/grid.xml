<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="c" prefix="n" radical="1-2,7" suffix=".site" speed="2Gf" core="4" bw="1Gbps" lat="50us" bb_bw="1GBps" bb_lat="1ms"/>
    <zone id="far" routing="Floyd">
      <host id="solo" speed="500Mf,100Mf"/>
      <host id="hub" power="1f"/>
      <host id="island" speed="1Gf"/>
      <router id="gate"/>
      <link id="short" bandwidth="50MBps" latency="2ms"/>
      <route src="solo" dst="hub"><link_ctn id="short"/></route>
      <route src="hub" dst="gate"><link_ctn id="short"/></route>
    </zone>
    <link id="long" bandwidth="80MBps" latency="0.01"/>
    <zoneRoute src="c" dst="far" gw_src="nc_router.site" gw_dst="gate"><link_ctn id="long"/></zoneRoute>
  </zone>
</platform>
