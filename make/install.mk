# Installing, a Debian package, and an installer that needs no root.

PREFIX ?= /usr/local
export PREFIX DESTDIR

.PHONY: install uninstall deb conda
install: all
	@sh packaging/install.sh install $(BUILD)

uninstall:
	@sh packaging/install.sh uninstall

deb:
	@$(call set_up,build deb)
	@$(MAKE) $(IN_PARALLEL) all
	@sh packaging/deb.sh $(BUILD)

conda:
	@sh packaging/conda/installer.sh $(BUILD)
