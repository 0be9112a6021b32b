#pragma once

#include <string_view>

namespace weft::test {

/// `perl hold MIB [FILE]` takes that much memory at once and makes the file. It ends once `go` exists.
inline constexpr std::string_view kHoldMemory = R"perl(
my ($mebibytes, $file) = @ARGV;
my $memory = "x";
$memory x= $mebibytes << 20;
if ($file) { open(my $made, ">", $file) or die; }
# Reading the folder gets past a cache of the name's absence.
select(undef, undef, undef, 0.05) until grep { $_ eq "go" } glob("g*");
)perl";

}  // namespace weft::test
