# Packs the finished tree of contrib/build-portable, which defines tree, weft_version and glibc.

# The tree has been checked, so rpmbuild must change nothing in it.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio
%global _build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm

Name: weft
Version: %{weft_version}
Release: 1
Summary: Plans and runs workflows on Slurm clusters
License: See /usr/share/doc/weft/licenses/index.tsv for the bundled libraries
Prefix: /usr
# No other package may come to depend on the bundled libraries.
AutoReqProv: no
Requires: glibc >= %{glibc}

%description
The weft program for login and compute nodes, with the libraries that it needs.
The source of the Slurm plugins that give sbatch --dag is in
/usr/share/weft/plugin-source.

%install
mkdir -p %{buildroot}/usr
cp -a %{tree}/. %{buildroot}/usr

%files
%defattr(-,root,root)
/usr/bin/weft
/usr/lib/weft
/usr/share/bash-completion/completions/weft
/usr/share/weft
%doc /usr/share/doc/weft
%doc /usr/share/man/man*/weft.*
