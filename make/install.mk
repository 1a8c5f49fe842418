# Installing, and a Debian package.

PREFIX ?= /usr/local
export PREFIX DESTDIR

.PHONY: install uninstall deb
install: all
	@sh packaging/install.sh install $(BUILD)

uninstall:
	@sh packaging/install.sh uninstall

deb:
	@$(call set_up,build deb)
	@$(MAKE) $(IN_PARALLEL) all
	@sh packaging/deb.sh $(BUILD)
