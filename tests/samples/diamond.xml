<?xml version="1.0" encoding="UTF-8"?>
<adag xmlns="http://pegasus.isi.edu/schema/DAX" version="2.1" jobCount="9">
  <job id="split" name="cut" runtime="4">
    <uses file="raw" link="input" size="50"/>
    <uses file="part1" link="output" size="1000"/>
    <uses file="part2" link="output" size="2000"/>
  </job>
  <job id="left" name="fit" runtime="10.5">
    <uses file="part1" link="input" size="7"/>
    <uses file="fit.txt" link="output" size="30"/>
  </job>
  <job id="right" name="fit">
    <profile namespace="pegasus" key="runtime">12</profile>
    <uses name="part2" link="input"/>
    <uses name="fit.txt" link="output" size="40"/>
  </job>
  <job id="merge" name="cat" runtime="1">
    <uses file="fit.txt" link="input" size="1"/>
  </job>
  <child ref="left"><parent ref="split"/></child>
  <child ref="merge"><parent ref="left"/><parent ref="right"/><parent ref="left"/></child>
</adag>
